# Preloaded into every Ruby process, it has minitest or test-unit, should one be loaded, select
# tests for gate and report on them.
require_relative 'gate_events'

module GateMinitest
  # A spec's number changes with the specs above it.
  def self.identify(group, method)
    path = group.instance_method(method).source_location&.first
    unit = GateEvents.unit_of(path)
    unit = GateEvents.unit_of(defined_in(group) || path) if unit.start_with?('/', 'vendor/')
    { unit: unit, name: "#{group.name}##{method.to_s.sub(/\Atest_\d{4}_/, '')}" }
  end

  def self.defined_in(group)
    Object.const_source_location(group.name)&.first
  rescue NameError, TypeError
    nil
  end

  module Selecting
    def runnable_methods
      super.select { |method| GateEvents.wants?(*GateMinitest.identify(self, method).values) }
    end
  end

  # A result has only the name of its class, as it may come from another process.
  module Reporting
    def start
      @tests = {}
      Minitest::Runnable.runnables.each do |group|
        next unless group.respond_to?(:test_order) || group.respond_to?(:run_order)

        group.public_instance_methods.grep(/\Atest_/).each do |method|
          @tests[[group.name, method.to_s]] = GateMinitest.identify(group, method)
        end
      end
    end

    def prerecord(group, method)
      GateEvents.tell('start', find(group.name, method))
    end

    def record(result)
      failures = result.failures.reject { |failure| failure.is_a?(Minitest::Skip) }
      passed = result.skipped? ? 'skipped' : 'passed'
      group = result.respond_to?(:klass) ? result.klass : result.class.name
      text = failures.map { |failure| describe(failure) }.join("\n")
      GateEvents.tell(failures.empty? ? passed : 'failed', find(group, result.name).merge(text: text))
    end

    def report
      GateEvents.tell('end')
    end

    private

    def find(group, method)
      @tests[[group, method.to_s]] || { unit: '', name: "#{group}##{method}" }
    end

    def describe(failure)
      error = failure.error
      kind = error.is_a?(Minitest::Assertion) ? 'AssertionFailed' : error.class
      GateEvents.describe(kind, error.message, error.backtrace)
    end
  end

  # Other plugins may replace the reporters, so gate's is added after them.
  module Plugin
    def init_plugins(options)
      options[:fail_fast] = false
      super
      Minitest::Runnable.runnables.each { |group| group.singleton_class.prepend(Selecting) }
      reporter << Class.new(Minitest::AbstractReporter) { include Reporting }.new
    end
  end
end

module GateTestUnit
  module Case
    def run(result, *, **)
      test = GateMinitest.identify(self.class, method_name)
      test[:name] += "[#{data_label}]" if data_label
      return unless GateEvents.wants?(*test.values)

      GateEvents.tell('start', test)
      @gate_faults = []
      listener = result.add_listener(Test::Unit::TestResult::FAULT) do |fault|
        @gate_faults << fault if fault.test_name == name
      end
      super.tap do
        result.remove_listener(Test::Unit::TestResult::FAULT, listener)
        GateTestUnit.tell(test, @gate_faults.grep_v(Test::Unit::Notification))
      end
    end
  end

  module Mediator
    def run(*)
      super.tap { GateEvents.tell('end') }
    end
  end

  def self.tell(test, faults)
    failures = faults.select { |fault| [Test::Unit::Failure, Test::Unit::Error].include?(fault.class) }
    passed = faults.empty? ? 'passed' : 'skipped'
    text = failures.map { |fault| GateEvents.describe(fault.label, fault.message, fault.location) }
    GateEvents.tell(failures.empty? ? passed : 'failed', test.merge(text: text.join("\n")))
  end
end

# Loading a framework here would take the choice of its version from Bundler.
unless GateEvents::NESTED
  name_of = Module.instance_method(:name)
  hook = lambda do |target|
    case name_of.bind(target).call
    when 'Minitest' then target.singleton_class.prepend(GateMinitest::Plugin)
    when 'Test::Unit::TestCase' then target.prepend(GateTestUnit::Case)
    when 'Test::Unit::UI::TestRunnerMediator' then target.prepend(GateTestUnit::Mediator)
    end
  end
  # What `ruby -r` names is loaded before what RUBYOPT does.
  ObjectSpace.each_object(Module).to_a.each(&hook)
  TracePoint.new(:class) { |point| hook.call(point.self) }.enable
end
