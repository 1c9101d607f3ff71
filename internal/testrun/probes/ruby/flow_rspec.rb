# Tells flow how each of RSpec's examples ends. It changes nothing that RSpec does or prints.
require_relative "flow_records"

module FlowRSpec
  OUTCOMES = { passed: "passed", failed: "failed" }.freeze

  def report(*)
    @flow_records = FlowRecords.start("rspec")
    result = super
    @flow_records&.close(!RSpec.world.wants_to_quit) # an exit in an example never gets here
    result
  end

  def example_finished(example)
    status = RSpec.configuration.dry_run? ? :pending : example.execution_result.status
    @flow_records&.write(
      file: File.expand_path(example.metadata[:rerun_file_path] || example.file_path),
      suite: example.example_group.parent_groups.reverse.map(&:description).join(" > "),
      name: example.description, outcome: OUTCOMES.fetch(status, "skipped")
    )
    super
  end
end

RSpec::Core::Reporter.prepend(FlowRSpec) if defined?(RSpec::Core::Reporter)
