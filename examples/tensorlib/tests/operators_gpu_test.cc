#include "operator_checks.h"

int main() { return CountWrongResults(tensorlib::Device::kGpu); }
