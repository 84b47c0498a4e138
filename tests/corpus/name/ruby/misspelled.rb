class Invoice
  def initialize(net_amount)
    @net_amount = net_amount
  end

  def gross(tax_rate)
    @net_amount * (1 + tax_rtae) # expect: tax_rate
  end
end
