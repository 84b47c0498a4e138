module RSpec
  def self.quiet?
    true
  end
end

RSpec.shared_examples "a basket" do
  puts RSpec.quiet?
end
