package gf

// MaxPrime is the largest prime that may be the order of a field.
const MaxPrime = 1<<31 - 1

// A Power is a prime raised to a positive exponent.
type Power struct{ Prime, Exponent int }

// Value returns the power as a number.
func (p Power) Value() int {
	value := 1
	for range p.Exponent {
		value *= p.Prime
	}
	return value
}

// Factor returns the prime powers whose product is n, by increasing prime. It
// uses trial division, which is quick for n up to [MaxPrime].
func Factor(n int) []Power {
	var powers []Power
	for p := 2; p <= n/p; p++ {
		exponent := 0
		for ; n%p == 0; n /= p {
			exponent++
		}
		if exponent > 0 {
			powers = append(powers, Power{p, exponent})
		}
	}
	if n > 1 {
		powers = append(powers, Power{n, 1})
	}
	return powers
}

// IsPrime reports whether n is a prime of at most [MaxPrime].
func IsPrime(n int) bool { return n >= 2 && n <= MaxPrime && Factor(n)[0].Prime == n }

// GCD returns the greatest common divisor of two numbers that are not negative.
func GCD(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// InverseMod returns the inverse modulo m of a, which is coprime to m and below it.
func InverseMod(a, m int) int {
	r, nextR, t, nextT := m, a, 0, 1
	for nextR > 1 {
		q := r / nextR
		r, nextR = nextR, r-q*nextR
		t, nextT = nextT, t-q*nextT
	}
	if nextT < 0 {
		nextT += m
	}
	return nextT
}
