class Report
  sig { params(_format: String).void }
  def render(_format)
    puts title
  end

  sig { params(format: String).void }
  def title(format)
    puts format
  end
end
