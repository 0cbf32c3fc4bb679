// Enumerates a transformation monoid with libsemigroups 2, and prints its order
// and the nanoseconds taken. The input is the degree, then each generator.
#include <chrono>
#include <iostream>
#include <vector>

#include <libsemigroups/froidure-pin.hpp>
#include <libsemigroups/report.hpp>
#include <libsemigroups/transf.hpp>

// Maps of a fixed degree, one byte a point, are the library's fastest portable
// element type.
template <size_t Degree>
int enumerate() {
  using Map = libsemigroups::Transf<Degree, uint8_t>;
  std::vector<Map> generators{Map::identity(Degree)};
  for (Map map = generators[0];; generators.push_back(map)) {
    size_t read = 0;
    for (int image; read < Degree && std::cin >> image; read++) {
      map[read] = image;
    }
    if (read < Degree) {
      break;
    }
  }
  libsemigroups::ReportGuard quiet(false);
  auto start = std::chrono::steady_clock::now();
  libsemigroups::FroidurePin<Map> monoid(generators);
  size_t order = monoid.size();
  std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
  std::cout << order << ' ' << elapsed.count() << '\n';
  return 0;
}

int main() {
  int degree = 0;
  std::cin >> degree;
  switch (degree) {
    case 7:
      return enumerate<7>();
    case 9:
      return enumerate<9>();
    case 10:
      return enumerate<10>();
    case 12:
      return enumerate<12>();
  }
  std::cerr << "degree " << degree << " is not compiled in\n";
  return 1;
}
