// Attention, in floats. Part of kernels.cpp, which includes it once for each instruction set.
//
// Scores are kept with one query to a lane, so that the softmax needs no sum across lanes and no mask.

// Two to the power of x, for x up to 0, within 0.014%.
HWY_INLINE FloatVector power_of_two(FloatVector x) {
  x = hn::Max(x, all(-60));
  const FloatVector whole = x + all(k_rounder);
  const FloatVector fraction = x - (whole - all(k_rounder));
  const FloatVector power = polynomial(fraction, 0.99995116F, 0.69325345F, 0.24226078F, 0.05502838F);
  return hn::BitCast(k_floats, hn::BitCast(k_ints, power) + hn::ShiftLeft<23>(hn::BitCast(k_ints, whole)));
}

// For each of k_attention_rows rows of `factors`, whose entries lie `step` apart: the sum of the first `depth` rows of
// `terms`, each times its factor.
HWY_INLINE void weighted_sums(Strided<const float> factors, size_t step, Strided<const float> terms, size_t depth,
                              Strided<float> result) {
  FloatVector sums[k_attention_rows][2];
  HWY_UNROLL(4)
  for (auto& pair : sums) {
    pair[0] = pair[1] = all(0);
  }
  HWY_UNROLL(2)
  for (size_t i = 0; i < depth; ++i) {
    const FloatVector left = load(terms[i]);
    const FloatVector right = load(terms[i] + k_lanes);
    HWY_UNROLL(4)
    for (size_t row = 0; row < k_attention_rows; ++row) {
      const FloatVector factor = all(factors[row][i * step]);
      sums[row][0] = hn::MulAdd(factor, left, sums[row][0]);
      sums[row][1] = hn::MulAdd(factor, right, sums[row][1]);
    }
  }
  HWY_UNROLL(4)
  for (size_t row = 0; row < k_attention_rows; ++row) {
    store(sums[row][0], result[row]);
    store(sums[row][1], result[row] + k_lanes);
  }
}

// Turns the products of queries and keys into shares that sum to one down each lane.
HWY_INLINE void softmax(Strided<float> scores, size_t count) {
  const FloatVector sharpness = all(std::numbers::log2e_v<float> / std::sqrt(float{k_head_size}));
  FloatVector highest[2] = {load(scores[0]), load(scores[0] + k_lanes)};
  for (size_t key = 1; key < count; ++key) {
    highest[0] = hn::Max(highest[0], load(scores[key]));
    highest[1] = hn::Max(highest[1], load(scores[key] + k_lanes));
  }
  for (size_t side = 0; side < 2; ++side) {
    const Strided<float> column{scores.first + side * k_lanes, scores.stride};
    const FloatVector shift = highest[side] * sharpness;
    FloatVector sum = all(0);
    for (size_t key = 0; key < count; ++key) {
      const FloatVector power = power_of_two(hn::MulSub(load(column[key]), sharpness, shift));
      store(power, column[key]);
      sum += power;
    }
    const FloatVector inverse = all(1) / sum;
    for (size_t key = 0; key < count; ++key) {
      store(load(column[key]) * inverse, column[key]);
    }
  }
}

void attend(Strided<const float> head, size_t count, Strided<float> result) {
  alignas(64) float scores[k_max_pieces * k_tile_width];
  alignas(64) float queries[k_head_size * k_tile_width] = {};
  for (size_t first = 0; first < count; first += k_tile_width) {
    const size_t width = std::min(k_tile_width, count - first);
    for (size_t query = 0; query < width; ++query) {
      HWY_UNROLL(8)
      for (size_t i = 0; i < k_head_size; ++i) {
        queries[i * k_tile_width + query] = head[first + query][i];
      }
    }
    for (size_t key = 0; key < count; key += k_attention_rows) {
      weighted_sums({head[key] + k_head_size, head.stride}, 1, {queries, k_tile_width}, k_head_size,
                    {scores + key * k_tile_width, k_tile_width});
    }
    softmax({scores, k_tile_width}, count);
    for (size_t i = 0; i < k_head_size; i += k_tile_width) {
      for (size_t query = 0; query < width; query += k_attention_rows) {
        weighted_sums({scores + query, 1}, k_tile_width, {head[0] + 2 * k_head_size + i, head.stride}, count,
                      {result[first + query] + i, result.stride});
      }
    }
  }
}
