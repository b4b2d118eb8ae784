#pragma once

#include <vector>

// The sum of the absolute differences between the pixels of two images of the same size.
unsigned difference_on_cpu(const std::vector<unsigned char>& a, const std::vector<unsigned char>& b);
unsigned difference_on_gpu(const std::vector<unsigned char>& a, const std::vector<unsigned char>& b);
