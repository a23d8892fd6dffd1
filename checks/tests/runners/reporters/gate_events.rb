# Tells gate about each test as it ends, so that a crash loses nothing.
module GateEvents
  TOP = Dir.pwd
  SELECTION = File.join(ENV.fetch('GATE_IN'), 'selection.json')
  REPORT = File.join(ENV.fetch('GATE_OUT'), 'report')
  # A test that starts a runner of its own passes the mark on.
  NESTED = ENV.key?('GATE_RUBY')

  class << self
    # JSON is loaded only now, when Bundler has chosen its version. Tests may mock files.
    def start
      return if @report

      require 'json'
      ENV['GATE_RUBY'] = '1'
      @selection = JSON.parse(File.read(SELECTION, encoding: 'UTF-8'))
      @report = File.open(REPORT, 'ab')
      @report.sync = true
      @generate = JSON.method(:generate)
    end

    def unit_of(path)
      File.expand_path(path.to_s, TOP).delete_prefix("#{TOP}/")
    end

    def wants?(unit, name)
      start
      names = @selection['units'][unit]
      return @selection['excludes'] if names.nil?

      !@selection['excludes'] && (names.empty? || names.include?(name))
    end

    def tell(event, fields = {})
      start
      fields = fields.transform_values do |value|
        value.is_a?(String) ? value.dup.force_encoding('UTF-8').scrub : value
      end
      @report.write("#{@generate.call(fields.merge(event: event))}\n")
    end

    def describe(kind, message, backtrace)
      ["#{kind}: #{message}", *Array(backtrace).map { |frame| "    at #{frame[/.*?:\d+/]}" }].join("\n")
    end
  end
end
