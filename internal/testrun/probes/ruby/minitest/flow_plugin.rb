# Tells flow how each of Minitest's tests ends. It changes nothing that Minitest does or prints.
require_relative "../flow_records"

module FlowMinitest
  def start
    @flow_records = FlowRecords.start("minitest")
    super
  end

  def record(result)
    outcome = result.passed? ? "passed" : "failed"
    @flow_records&.write(
      suite: result.respond_to?(:klass) ? result.klass : result.class,
      name: result.name.to_s.sub(/\Atest_\d{4}_/, ""), # a spec's number says only where it stands
      outcome: result.skipped? ? "skipped" : outcome
    )
    super
  end

  def report
    @flow_records&.close(true)
    super
  end
end

Minitest::CompositeReporter.prepend(FlowMinitest)
