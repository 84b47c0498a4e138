require "set"

# A remark.
class Basket
  def total(prices)
    @rate = 0.5
    amount = prices.sum { |price| price }
    if !prices.empty? && amount > 1
      puts "#{self.rate}", <<~TEXT
        a string with spaces
      TEXT
    end
    amount
  end
end
