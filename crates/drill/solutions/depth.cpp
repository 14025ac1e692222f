#include <algorithm>
#include <iostream>
#include <string>

int main() {
    std::string line;
    std::getline(std::cin, line);
    int depth = 0, deepest = 0;
    for (char bracket : line) {
        depth += bracket == '(' ? 1 : -1;
        deepest = std::max(deepest, depth);
    }
    std::cout << deepest << std::endl;
}
