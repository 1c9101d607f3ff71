# The file in which one run tells flow how each test ends.
# It needs no gem, since loading one could settle a version before Bundler does.
class FlowRecords
  FOLDER = File.expand_path("../records", __dir__)
  INSIDE = "FLOW_TESTS_RUNNING".freeze

  # Returns nil for a run that a test has started.
  def self.start(runner)
    new(runner) unless ENV[INSIDE] == FOLDER
  rescue SystemCallError
    nil
  end

  def initialize(runner)
    @file = File.open(File.join(FOLDER, "#{Process.pid}-#{object_id}.jsonl"), "ab")
    @file.sync = true
    ENV[INSIDE] = FOLDER
    write(runner: runner)
  end

  def write(record)
    fields = record.map { |key, value| "\"#{key}\":#{value == true ? value : quote(value)}" }
    @file.write("{#{fields.join(',')}}\n")
  end

  def close(finished)
    write(end: true) if finished
    ENV.delete(INSIDE)
  end

  private

  def quote(value)
    "\"#{value.to_s.b.gsub(/["\\\x00-\x1f]/n) { |char| format('\\u%04x', char.ord) }}\""
  end
end
