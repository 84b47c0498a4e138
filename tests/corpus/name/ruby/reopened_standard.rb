class Time
  def weekend?
    saturday? || sunday?
  end
end

class Calendar
  def first_day(year)
    Time.utc(year, 1, 1)
  end
end
