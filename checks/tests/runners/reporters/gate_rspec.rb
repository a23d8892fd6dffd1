# Has RSpec select examples for gate and report on them.
require_relative 'gate_events'

module GateRSpec
  TESTS = {}.compare_by_identity

  # An example without a description gets one only from its run, and that may differ each time.
  def self.identify(example)
    TESTS[example] ||= begin
      name = example.metadata[:full_description].to_s.strip
      if unnamed?(example)
        number = example.example_group.examples.select { |other| unnamed?(other) }.index(example)
        name = "#{example.example_group.metadata[:full_description]} (example #{number.to_i + 1})"
      end
      { unit: GateEvents.unit_of(example.metadata[:rerun_file_path]), name: name }
    end
  end

  def self.unnamed?(example)
    example.metadata[:description_args].empty?
  end

  module Selecting
    def prune(examples)
      super.select { |example| GateEvents.wants?(*GateRSpec.identify(example).values) }
    end
  end

  class Listener
    def start(notification)
      @planned = notification.count
    end

    def example_started(notification)
      GateEvents.tell('start', GateRSpec.identify(notification.example))
    end

    def example_finished(notification)
      example = notification.example
      status = example.execution_result.status
      error = example.exception if status == :failed
      text = error && GateEvents.describe(error.class, error.message.strip, error.backtrace)
      GateEvents.tell(status == :pending ? 'skipped' : status.to_s,
                      GateRSpec.identify(example).merge(text: text))
    end

    def stop(_notification)
      GateEvents.tell('end', planned: @planned)
    end
  end

  # To ask for the reporter any earlier would fix the project's formatters and output.
  module Reporting
    def report(*)
      register_listener(Listener.new, :start, :example_started, :example_finished, :stop)
      super
    end
  end
end

unless GateEvents::NESTED
  RSpec::Core::FilterManager.prepend(GateRSpec::Selecting)
  RSpec::Core::Reporter.prepend(GateRSpec::Reporting)
end
