package monoid

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/grow"
)

const (
	// MaxEnumerated is the greatest order of a monoid of transformations. It
	// admits S10, and is reached in about a second.
	MaxEnumerated = 1 << 22

	maxImageBytes = 1 << 28
)

type point interface{ uint8 | uint16 | uint32 }

// transformations are maps on points, numbered in the order of their shortest
// words in the generators. Saved programs depend on that numbering.
type transformations[P point] struct {
	degree int
	given  [][]P // the caller's generators
	gens   []int // the element that each became
	images []P   // degree for each element

	// The index from maps to elements is an open hash table. A slot holds the
	// top half of a hash above the element plus one.
	weights []uint64
	slots   []uint64
	shift   int
}

// A pointLaw is that of transformations on points of any size.
type pointLaw interface {
	law
	apply(a, point int) int
	product(start int, factors []int) int
}

// Transformations returns the monoid that the maps generate, if it has at most
// limit elements, and the element that each map became.
func Transformations(generators [][]int, limit int) (*Monoid, []int, error) {
	degree := 0
	for i, g := range generators {
		if i == 0 {
			degree = len(g)
		}
		if len(g) != degree {
			return nil, nil, fault.Invalid("generator %d acts on %d points but generator 0 on %d", i, len(g), degree)
		}
		for from, to := range g {
			if to < 0 || to >= degree {
				return nil, nil, fault.Invalid("generator %d maps %d to %d, which is out of range: the points are 0 to %d, so subtract 1 from maps that count from 1", i, from, to, degree-1)
			}
		}
	}
	limit = min(limit, MaxEnumerated)
	switch {
	case degree <= 1<<8:
		return generate[uint8](generators, degree, min(limit, maxImageBytes/max(degree, 1)))
	case degree <= 1<<16:
		return generate[uint16](generators, degree, min(limit, maxImageBytes/2/degree))
	}
	return generate[uint32](generators, degree, min(limit, maxImageBytes/4/degree))
}

func generate[P point](generators [][]int, degree, limit int) (*Monoid, []int, error) {
	t := &transformations[P]{degree: degree, weights: make([]uint64, degree), slots: make([]uint64, 64), shift: 64 - 6}
	rng := rand.New(rand.NewPCG(1, 2))
	identity := make([]P, degree)
	for i := range identity {
		identity[i], t.weights[i] = P(i), rng.Uint64()
	}
	for _, g := range generators {
		narrow := make([]P, degree)
		for i, to := range g {
			narrow[i] = P(to)
		}
		t.given = append(t.given, narrow)
	}
	order := t.enumerate(identity, limit)
	if order > limit {
		return nil, nil, fault.Limit("the maps on %d points generate more than %d elements", degree, limit)
	}
	for _, g := range t.given {
		t.gens = append(t.gens, t.lookup(identity, g))
	}
	title := fmt.Sprintf("monoid of %d maps on %d points", order, degree)
	return newMonoid(title, order, 0, t), slices.Clone(t.gens), nil
}

// enumerate lists the elements by the method of Froidure and Pin and returns
// their number, stopping once that is over the limit. A word can be the first
// for its element only if the word without its first letter is too, so each
// element tries only the generators that made something new from that suffix.
func (t *transformations[P]) enumerate(identity []P, limit int) int {
	type word struct {
		suffix   int32 // the element without the first letter
		last     int32 // the generator that is the last letter
		children int32 // the first element that extends this by one letter
	}
	words := []word{{}}
	t.insert(identity, identity, 0)
	extend := func(u int, last, suffix int32) {
		if t.insert(t.image(u), t.given[last], len(words)) {
			words = grow.Append(words, word{suffix: suffix, last: last})
		}
	}
	words[0].children = 1
	for g := range t.given {
		extend(0, int32(g), 0)
	}
	for u := 1; u < len(words) && len(words) <= limit; u++ {
		words[u].children = int32(len(words))
		s := words[u].suffix
		for c := words[s].children; c < words[s+1].children; c++ {
			extend(u, words[c].last, c)
		}
	}
	return len(words)
}

func (t *transformations[P]) image(a int) []P { return t.images[a*t.degree : (a+1)*t.degree] }

// find returns the slot for the map that applies f and then g, and the top half
// of its hash. The slot is empty if the map is new.
func (t *transformations[P]) find(f, g []P) (slot *uint64, tag uint64) {
	var hash uint64
	for i, w := range t.weights[:len(f)] {
		hash += uint64(g[f[i]]) * w
	}
	hi, lo := bits.Mul64(hash, 0x9e3779b97f4a7c15)
	tag = (hi ^ lo) &^ (1<<32 - 1)
	for i := int(tag >> t.shift); ; i = (i + 1) & (len(t.slots) - 1) {
		slot = &t.slots[i]
		if *slot == 0 || (*slot^tag)>>32 == 0 && composes(f, g, t.image(int(uint32(*slot))-1)) {
			return slot, tag
		}
	}
}

func composes[P point](f, g, product []P) bool {
	for i, to := range product {
		if g[f[i]] != to {
			return false
		}
	}
	return true
}

func (t *transformations[P]) lookup(f, g []P) int {
	slot, _ := t.find(f, g)
	return int(uint32(*slot)) - 1
}

// insert gives the map that applies f and then g the next number, if it is new.
func (t *transformations[P]) insert(f, g []P, next int) bool {
	slot, tag := t.find(f, g)
	if *slot != 0 {
		return false
	}
	*slot = tag | uint64(next+1)
	t.images = grow.By(t.images, len(f))
	for _, via := range f {
		t.images = append(t.images, g[via])
	}
	if 2*next > len(t.slots) {
		t.rehash()
	}
	return true
}

// rehash doubles the table. Slots are placed by the top bits of their hash, so
// this reads and writes memory in order.
func (t *transformations[P]) rehash() {
	old := t.slots
	t.slots, t.shift = make([]uint64, 2*len(old)), t.shift-1
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := int(slot >> t.shift)
		for t.slots[i] != 0 {
			i = (i + 1) & (len(t.slots) - 1)
		}
		t.slots[i] = slot
	}
}

func (t *transformations[P]) mul(a, b int) int  { return t.lookup(t.image(a), t.image(b)) }
func (t *transformations[P]) generators() []int { return t.gens }
func (t *transformations[P]) name(a int) string { return fmt.Sprint(t.image(a)) }

// product composes the maps, and so looks up only the result.
func (t *transformations[P]) product(start int, factors []int) int {
	var space [32]P
	f := append(space[:0], t.image(start)...)
	for _, a := range factors {
		g := t.image(a)
		for i, via := range f {
			f[i] = g[via]
		}
	}
	return t.lookup(f, t.image(0))
}

func (t *transformations[P]) spec() Spec {
	s := Spec{Kind: "transformations", N: 1}
	if t.degree > 0 {
		s.N = len(t.images) / t.degree
	}
	for _, g := range t.given {
		s.Rows = append(s.Rows, widen(g))
	}
	if s.listsImages() {
		s.Images = widen(t.images)
	}
	return s
}

func (t *transformations[P]) apply(a, point int) int { return int(t.image(a)[point]) }

// Generated returns a named monoid of transformations and its generators. The
// maps must be few and valid, so that only a limit can be at fault.
func Generated(title string, points int, maps ...func(point int) int) (*Monoid, []int, error) {
	generators := make([][]int, len(maps))
	for i, f := range maps {
		generators[i] = make([]int, points)
		for point := range points {
			generators[i][point] = f(point)
		}
	}
	m, elements, err := Transformations(generators, MaxEnumerated)
	if err != nil {
		return nil, nil, fault.Errorf("%w (the %s)", err, title)
	}
	m.title = title
	return m, elements, nil
}

// ElementsSending lists the elements of a monoid of transformations that map a
// point to one that is accepted.
func (m *Monoid) ElementsSending(point int, accepted func(point int) bool) (elements []int) {
	for a := range m.order {
		if accepted(m.law.(pointLaw).apply(a, point)) {
			elements = append(elements, a)
		}
	}
	return elements
}
