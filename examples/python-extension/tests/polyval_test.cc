#include "../csrc/polyval.h"

int main() { return vecmath::PolyvalOnCpu({2, -3, 1}, {0, 1, 2, -1.5}) != vecmath::Values{1, 0, 3, 10}; }
