package probe

// The names cannot clash with those of the package that this joins.
import (
	gatefmt "fmt"
	gateos "os"
	gateruntime "runtime"
	gatestrconv "strconv"
	gatesync "sync"
	gateatomic "sync/atomic"
)

// Looking at the stack is slow, so a probe in a hot loop stops saying which test it is in.
const gateLookups = 20000

var (
	gateMutant, gateNoMutant = gatestrconv.Atoi(gateos.Getenv("GATE_MUTANT"))
	gateFolder, _            = gateos.Getwd()
	gateOut                  = gateos.Getenv("GATE_OUT")
	gateHits                 = gateStartCounts()
	gateSeen                 gatesync.Map
)

// With a mutant on, the other probes have nothing to say.
func gateStartCounts() (hits [1 << 16]int32) {
	for number := 0; gateNoMutant == nil && number < len(hits); number++ {
		if number != gateMutant {
			hits[number] = gateLookups + 1
		}
	}
	return
}

func gateRecord(key string, number int, test uintptr) {
	if _, seen := gateSeen.LoadOrStore([2]uintptr{uintptr(number), test}, true); seen {
		return
	}
	name, folder := "", gateOut
	if function := gateruntime.FuncForPC(test - 1); test != 0 && function != nil {
		name = function.Name()
	}
	if folder == "" {
		folder = "@out"
	}
	file, err := gateos.OpenFile(folder+"/trace", gateos.O_WRONLY|gateos.O_APPEND|gateos.O_CREATE, 0644)
	if err != nil {
		panic(err)
	}
	gatefmt.Fprintf(file, "{%q: %d, \"unit\": %q, \"function\": %q}\n", key, number, gateFolder, name)
	file.Close()
}

// Small enough to be inlined, for loops over bytes.
func gateProbe(number int) bool {
	return gateatomic.LoadInt32(&gateHits[number]) <= gateLookups && gateVisit(number)
}

func gateVisit(number int) bool {
	if gateNoMutant == nil {
		if number == gateMutant && gateatomic.LoadInt32(&gateHits[number]) == 0 {
			gateRecord("mutant", number, 0)
			gateatomic.StoreInt32(&gateHits[number], 1)
		}
		return number == gateMutant
	}
	// A test's function is called by testing.tRunner, which runtime.goexit has started.
	var stack [128]uintptr
	var test uintptr
	depth := gateruntime.Callers(1, stack[:])
	if gateatomic.AddInt32(&gateHits[number], 1) <= gateLookups && depth >= 3 && depth < len(stack) {
		test = stack[depth-3]
	}
	gateRecord("probe", number, test)
	return false
}
