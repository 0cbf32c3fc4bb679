// Times M4RI and FLINT for BenchmarkKernels. The arguments are a prime and a
// size. It prints the least seconds taken by each operation of that benchmark,
// using the library's fastest routine for it.
#include <flint/nmod_mat.h>
#include <m4ri/m4ri.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec + 1e-9 * t.tv_nsec;
}

// TIME lowers best to the least time of one of count calls in a row, over the
// tries that fit in a twentieth of a second.
#define TIME(best, count, prepare, call)                       \
	for (double end = now() + 0.05; now() < end;) {            \
		prepare;                                               \
		double start = now();                                  \
		for (int k = 0; k < (count); k++) { call; }            \
		double taken = (now() - start) / (count);              \
		if (taken < best) best = taken;                        \
	}

static double echelon = 1e9, product = 1e9, dots = 1e9, update = 1e9;

static void m4ri(int n, int count) {
	mzd_t *a = mzd_init(n, n), *copy = mzd_init(n, n), *x = mzd_init(1, n), *y = mzd_init(1, n);
	mzd_t *column = mzd_init(n, 1);
	mzd_randomize(a);
	mzd_randomize(x);
	TIME(echelon, 1, mzd_copy(copy, a), mzd_echelonize(copy, 0));
	TIME(echelon, 1, mzd_copy(copy, a), mzd_echelonize_m4ri(copy, 0, 0));
	TIME(echelon, 1, mzd_copy(copy, a), mzd_echelonize_pluq(copy, 0));
	TIME(product, count, , _mzd_mul_va(y, x, a, 1));
	TIME(dots, count, , _mzd_mul_naive(y, x, a, 1));
	TIME(dots, count, , _mzd_mul_naive(column, a, x, 1));
	TIME(update, count, , for (int w = 0; w < y->width; w++)
		for (word ones = y->rows[0][w]; ones; ones &= ones - 1)
			mzd_combine_even_in_place(a, 64 * w + __builtin_ctzll(ones), 0, x, 0, 0));
}

static void flint(mp_limb_t p, int n, int count) {
	nmod_mat_t a, copy;
	nmod_mat_init(a, n, n, p);
	nmod_mat_init(copy, n, n, p);
	mp_ptr x = _nmod_vec_init(n), y = _nmod_vec_init(n);
	slong *permutation = malloc(n * sizeof(slong));
	for (int i = 0; i < n; i++) {
		x[i] = random() % p;
		for (int j = 0; j < n; j++) nmod_mat_entry(a, i, j) = random() % p;
	}
	TIME(echelon, 1, nmod_mat_set(copy, a), nmod_mat_lu(permutation, copy, 0));
	TIME(dots, count, , nmod_mat_mul_nmod_vec(y, a, x, n));
	product = dots; // a caller could keep the matrix transposed
	TIME(product, count, , nmod_mat_nmod_vec_mul(y, x, n, a));
	TIME(update, count, , for (int i = 0; i < n; i++) if (y[i]) _nmod_vec_scalar_addmul_nmod(a->rows[i], x, n, y[i], a->mod));
}

int main(int argc, char **argv) {
	if (argc != 3) return 2;
	int p = atoi(argv[1]), n = atoi(argv[2]), count = 1 + (1 << 18) / n / n;
	if (p == 2) m4ri(n, count); else flint(p, n, count);
	printf("%g %g %g %g\n", echelon, product, dots, update);
	return 0;
}
