class Recorder
  def method_missing(name, *arguments)
    @calls << [name, arguments]
  end

  def replay
    anything_at_all
  end
end
