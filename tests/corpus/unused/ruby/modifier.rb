def limit(requests)
  threads = 16
  threads = 4 if requests.empty?
  threads
end
