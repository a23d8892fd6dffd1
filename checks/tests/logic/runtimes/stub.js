// gate_probe.cjs is preloaded, except in a process that a test gave an environment of its own.
function $gateRuntime() {
  if (!$gateRuntime.found) {
    var host = globalThis.process;
    $gateRuntime.found =
      host.gateProbe ||
      host.getBuiltinModule('module').createRequire('/')('@out/../in/gate_probe.cjs');
  }
  return $gateRuntime.found;
}
function $gate(number) {
  return $gateRuntime().probe(globalThis, number);
}
function $gateAlter(number, value, isResult) {
  return $gateRuntime().alter(globalThis, number, value, isResult);
}
function $gateCall(entry, kind, isChanged, receiver, values) {
  $gateRuntime().call(globalThis, entry, kind, isChanged, receiver, values);
  return false;
}
