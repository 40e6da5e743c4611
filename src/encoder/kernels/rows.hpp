// The work on one row at a time. Part of kernels.cpp, which includes it once for each instruction set.

// x times the normal distribution function, which a minimax polynomial gives to within 0.0006 of the product.
void gelu(std::span<float> values) {
  for (size_t first = 0; first < values.size(); first += 4 * k_lanes) {
    HWY_UNROLL(4)
    for (size_t part = 0; part < 4; ++part) {
      float* const at = values.data() + first + part * k_lanes;
      const FloatVector x = load(at);
      const FloatVector near = hn::Clamp(x, all(-3.8F), all(3.8F));
      const FloatVector odd = polynomial(near * near, 0.396094336F, -0.0621402172F, 0.00768266003F, -5.91167875e-4F,
                                         2.50225984e-5F, -4.41385964e-7F);
      store(x * hn::MulAdd(odd, near, all(0.5F)), at);
    }
  }
}

void normalize(float* row, const Row& addend, const Norm& norm) {
  FloatVector sums[2] = {all(0), all(0)};
  FloatVector squares[2] = {all(0), all(0)};
  for (size_t i = 0; i < k_dimensions; i += k_tile_width) {
    HWY_UNROLL(2)
    for (size_t side = 0; side < 2; ++side) {
      const FloatVector value = load(row + i + side * k_lanes) + load(addend.data() + i + side * k_lanes);
      store(value, row + i + side * k_lanes);
      sums[side] += value;
      squares[side] = hn::MulAdd(value, value, squares[side]);
    }
  }
  const FloatVector share = all(1.0F / k_dimensions);
  const FloatVector mean = hn::SumOfLanes(k_floats, sums[0] + sums[1]) * share;
  const FloatVector variance = hn::SumOfLanes(k_floats, squares[0] + squares[1]) * share - mean * mean;
  const FloatVector inverse = all(1) / hn::Sqrt(hn::Max(variance, all(1e-12F)));
  for (size_t i = 0; i < k_dimensions; i += k_lanes) {
    store(hn::MulAdd((load(row + i) - mean) * inverse, load(norm.gain.data() + i), load(norm.bias.data() + i)),
          row + i);
  }
}

void hamming_distances(const SignBits& query, std::span<const SignBits> rows, uint16_t* distances) {
  for (const SignBits& row : rows) {
    size_t distance = 0;
    HWY_UNROLL(8)
    for (size_t word = 0; word < row.size(); ++word) {
      distance += hwy::PopCount(row[word] ^ query[word]);
    }
    *distances++ = static_cast<uint16_t>(distance);
  }
}
