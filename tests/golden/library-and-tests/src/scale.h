void scale(float* values, int count);
