#include <iostream>
#include <numeric>
#include <random>
#include <string>
#include <valarray>

int main() {
    std::string line;
    std::getline(std::cin, line);
    std::valarray<int> depths(line.size() + 1);
    for (std::size_t at = 0; at < line.size(); at++) depths[at + 1] = line[at] == '(' ? 1 : -1;
    std::partial_sum(std::begin(depths), std::end(depths), std::begin(depths));
    std::cout << depths.max() << "\n";
}
