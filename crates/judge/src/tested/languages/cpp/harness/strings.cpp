// The members that C++20 adds to strings, for a standard library that was built without them.
#include <string>

template class std::basic_string<char>;
