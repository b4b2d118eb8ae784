#include <cassert>

#include "difference.h"

int main() { assert(difference_on_cpu({0, 200, 7}, {10, 100, 7}) == 110); }
