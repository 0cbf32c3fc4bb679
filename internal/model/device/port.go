package device

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A Port mirrors the public type.
type Port struct {
	Name   string `json:"name"`
	Bits   int    `json:"bits"`
	Signed bool   `json:"signed,omitempty"`
}

// Width returns the number of bits in all the ports.
func Width(ports []Port) int {
	width := 0
	for _, p := range ports {
		width += p.Bits
	}
	return width
}

// Check vets the ports of one side of a device, "input" or "output". It names each
// port that has no name by the prefix and its place.
func Check(ports []Port, side, prefix string) error {
	seen, width := make(map[string]bool, len(ports)), 0
	for i := range ports {
		p := &ports[i]
		p.Name = cmp.Or(p.Name, prefix+strconv.Itoa(i))
		switch {
		case p.Bits < 1:
			return fault.Invalid("%s port %.80q has %d bits; it needs at least one", side, p.Name, p.Bits)
		case p.Bits > packed.MaxVars-width:
			return fault.Limit("the %s ports have more than the %d bits allowed", side, packed.MaxVars)
		case seen[p.Name]:
			return fault.Invalid("two %s ports are named %.80q", side, p.Name)
		}
		seen[p.Name], width = true, width+p.Bits
	}
	return nil
}

// BitNames returns a name for each bit of the ports: a pin's own, and a[0], a[1]
// and so on for a wider port a.
func BitNames(ports []Port) []string {
	var names []string
	for _, p := range ports {
		if p.Bits == 1 {
			names = append(names, p.Name)
			continue
		}
		for k := range p.Bits {
			names = append(names, bitName(p.Name, k))
		}
	}
	return names
}

// BitName returns one of the [BitNames] without making the others.
func BitName(ports []Port, bit int) string {
	for ; bit >= ports[0].Bits; ports = ports[1:] {
		bit -= ports[0].Bits
	}
	if ports[0].Bits == 1 {
		return ports[0].Name
	}
	return bitName(ports[0].Name, bit)
}

func bitName(port string, k int) string { return port + "[" + strconv.Itoa(k) + "]" }

// Group is the inverse of [BitNames]. Bits stay pins if their port would have the
// name of another pin.
func Group(names []string) []Port {
	taken := make(map[string]bool, len(names))
	for _, name := range names {
		taken[name] = true
	}
	var ports []Port
	for len(names) > 0 {
		p := Port{Name: names[0], Bits: 1}
		if stem, ok := strings.CutSuffix(p.Name, "[0]"); ok && stem != "" && !taken[stem] {
			for p.Bits < len(names) && names[p.Bits] == bitName(stem, p.Bits) {
				p.Name = stem
				p.Bits++
			}
		}
		ports, names = append(ports, p), names[p.Bits:]
	}
	return ports
}
