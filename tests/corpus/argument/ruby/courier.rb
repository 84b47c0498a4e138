def report(parcel, days)
  puts format("%<parcel>s is late", parcel: parcel)
  puts format("%s is %d days late", parcel, days)
  format("%s is %d days late", parcel) # expect
end
