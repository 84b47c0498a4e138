class String
  def plain?
    encoding == Encoding::US_ASCII
  end
end
