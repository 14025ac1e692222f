// Comes before every submission. The standard headers are those that TESTed puts there, and no more.
#include <any>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdio>
#include <exception>
#include <fstream>
#include <iostream>
#include <list>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <variant>
#include <vector>

// For C++20 the library leaves this out, so each submission would compile the strings anew.
extern template class std::basic_string<char>;

#include "selloi_values.h"

#if __has_attribute(selloi_instantiate)
extern int selloi_end_of_prelude __attribute__((selloi_instantiate));
#endif
