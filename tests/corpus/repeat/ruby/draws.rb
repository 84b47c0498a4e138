def lucky?(cards, queue)
  cards.sample == cards.sample || queue.pop == queue.pop
end

def distinct(cards)
  cards | cards
end
