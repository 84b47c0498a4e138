class Reading
  def initialize; end

  def lowest(levels)
    case levels
    in (level) then Math.log1p(level)
    end
  end
end
