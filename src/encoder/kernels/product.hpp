// Matrix products on bytes. Part of kernels.cpp, which includes it once for each instruction set.

using Shorts = hn::Repartition<int16_t, Floats>;
using Bytes = hn::Repartition<int8_t, Floats>;
constexpr Shorts k_shorts;
constexpr Bytes k_bytes;

// With the weights and one input, the sums of six rows fill AVX2's sixteen registers.
constexpr size_t k_tile_rows = 6;

// Three ways to sum the products of a block, for a vector of outputs. All give the same integers.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL

using InputBytes = hn::RebindToUnsigned<Bytes>;
using Sums = hn::Vec<Ints>;

HWY_INLINE Sums start_sums(const int16_t* negated_half_sums) {
  return hn::WidenMulPairwiseAdd(k_ints, hn::Load(k_shorts, negated_half_sums), hn::Set(k_shorts, k_input_offset));
}

#elif HWY_ARCH_X86
#define LUMEN_SHORT_SUMS

using InputBytes = hn::RebindToUnsigned<Bytes>;
using Sums = hn::Vec<Shorts>;

// These sums may wrap around on the way. Only the last value has to fit.
HWY_INLINE Sums start_sums(const int16_t* negated_half_sums) {
  return hn::Mul(hn::Load(k_shorts, negated_half_sums), hn::Set(k_shorts, k_input_offset));
}

#else

using InputBytes = Bytes;
using Sums = hn::Vec<Ints>;

HWY_INLINE Sums start_sums(const int16_t* /*negated_half_sums*/) {
  return hn::Zero(k_ints);
}

#endif

#ifdef LUMEN_SHORT_SUMS
#undef LUMEN_SHORT_SUMS

HWY_INLINE Sums add_products(Sums sums, hn::Vec<InputBytes> inputs, hn::Vec<Bytes> weights) {
  return hn::Add(sums, hn::SatWidenMulPairwiseAdd(k_shorts, inputs, weights));
}

HWY_INLINE FloatVector total(Sums sums) {
  return hn::ConvertTo(k_floats, hn::WidenMulPairwiseAdd(k_ints, sums, hn::Set(k_shorts, 1)));
}

#else

HWY_INLINE Sums add_products(Sums sums, hn::Vec<InputBytes> inputs, hn::Vec<Bytes> weights) {
  return hn::SumOfMulQuadAccumulate(k_ints, inputs, weights, sums);
}

HWY_INLINE FloatVector total(Sums sums) {
  return hn::ConvertTo(k_floats, sums);
}

#endif

// The smallest scale at which the block's values fit in bytes, and its halves are short enough even after rounding.
HWY_INLINE FloatVector scale_of_block(const float* values, const float* balance) {
  FloatVector sums[2] = {all(0), all(0)};
  FloatVector largest = all(0x1p-80F);
  for (size_t i = 0; i < k_block_size; i += k_tile_width) {
    HWY_UNROLL(2)
    for (size_t side = 0; side < 2; ++side) {
      const FloatVector value = load(values + i + side * k_lanes) * load(balance + i + side * k_lanes);
      const FloatVector square = value * value;
      sums[side] += square;
      largest = hn::Max(largest, square);
    }
  }
  FloatVector halves = sums[0] + sums[1];
  halves += hn::Reverse2(k_floats, halves);
#if HWY_MAX_BYTES > 16
  halves += hn::SwapAdjacentBlocks(halves);
#endif
  // Rounding moves each of 64 values by a half at most, and so their length by 4.
  constexpr float length = k_max_half_length - 4.01F;
  const FloatVector needed = hn::Max(halves * all(1 / (length * length)), largest * all(1.0F / (INT8_MAX * INT8_MAX)));
  return hn::Sqrt(hn::MaxOfLanes(k_floats, needed));
}

void quantize(Strided<const float> rows, const float* balance, std::span<InputBlock> blocks) {
  // In a loop of their own, the scales' long chains of latency overlap.
  for (size_t row = 0; row < blocks.size(); ++row) {
    blocks[row].scale = hn::GetLane(scale_of_block(rows[row], balance));
  }
  for (size_t row = 0; row < blocks.size(); ++row) {
    const FloatVector inverse = all(1 / blocks[row].scale);
    for (size_t i = 0; i < k_block_size; i += 4 * k_lanes) {
      hn::Vec<Ints> rounded[4];
      HWY_UNROLL(4)
      for (size_t part = 0; part < 4; ++part) {
        const FloatVector value = load(rows[row] + i + part * k_lanes) * load(balance + i + part * k_lanes);
        rounded[part] =
            hn::BitCast(k_ints, hn::MulAdd(value, inverse, all(k_rounder))) - hn::BitCast(k_ints, all(k_rounder));
      }
      auto bytes = hn::OrderedDemote2To(k_bytes, hn::OrderedDemote2To(k_shorts, rounded[0], rounded[1]),
                                        hn::OrderedDemote2To(k_shorts, rounded[2], rounded[3]));
      if constexpr (!hwy::IsSigned<hn::TFromD<InputBytes>>()) {
        bytes = hn::Xor(bytes, hn::Set(k_bytes, -k_input_offset));
      }
      hn::StoreU(bytes, k_bytes, blocks[row].values.data() + i);
    }
  }
}

HWY_INLINE hn::Vec<InputBytes> repeat_quad(const int8_t* quad) {
  int32_t bits = 0;
  hwy::CopyBytes<k_quad>(quad, &bits);
  return hn::BitCast(InputBytes(), hn::Set(k_ints, bits));
}

// Fetches the next panel while this one is worked on, a little with each quad. After a pause the weights have left the
// processor's caches, and a short text would otherwise spend half of its time waiting for them.
struct Lookahead {
  const std::byte* next;
  size_t step;
};

// Computes `Rows` rows from `row` on, and k_tile_width outputs from `column` on.
template <size_t Rows>
HWY_NOINLINE void multiply_tile(const Product& product, size_t row, size_t column, Lookahead ahead) {
  const size_t lane = column % k_panel_width;
  const WeightBlock* weights = product.weights + column / k_panel_width * product.blocks;
  const InputBlock* inputs = product.inputs + row;
  Strided<const float> start{product.start[row] + column, product.start.stride};
  const Strided<float> result{product.result[row] + column, product.result.stride};

  for (const WeightBlock* const end = weights + product.blocks; weights != end; ++weights, inputs += product.rows) {
    Sums sums[Rows][2];
    HWY_UNROLL(8)
    for (auto& pair : sums) {
      pair[0] = start_sums(weights->negated_half_sums[lane]);
      pair[1] = start_sums(weights->negated_half_sums[lane + k_lanes]);
    }
    HWY_UNROLL(4)
    for (size_t quad = 0; quad < k_block_size / k_quad; ++quad) {
      hwy::Prefetch(ahead.next);
      ahead.next += ahead.step;
      const auto left = hn::Load(k_bytes, weights->values[quad][lane]);
      const auto right = hn::Load(k_bytes, weights->values[quad][lane + k_lanes]);
      HWY_UNROLL(8)
      for (size_t r = 0; r < Rows; ++r) {
        const auto repeated = repeat_quad(inputs[r].values.data() + quad * k_quad);
        sums[r][0] = add_products(sums[r][0], repeated, left);
        sums[r][1] = add_products(sums[r][1], repeated, right);
      }
    }
    HWY_UNROLL(8)
    for (size_t r = 0; r < Rows; ++r) {
      HWY_UNROLL(2)
      for (size_t side = 0; side < 2; ++side) {
        const size_t at = side * k_lanes;
        const FloatVector scale = all(inputs[r].scale) * load(weights->scales + lane + at);
        store(hn::MulAdd(total(sums[r][side]), scale, load(start[r] + at)), result[r] + at);
      }
    }
    start = {result.first, result.stride};
  }
}

template <size_t Rows = k_tile_rows>
HWY_INLINE void multiply_rows(const Product& product, size_t row, size_t count, size_t column, Lookahead ahead) {
  if (count == Rows) {
    multiply_tile<Rows>(product, row, column, ahead);
  } else if constexpr (Rows > 1) {
    multiply_rows<Rows - 1>(product, row, count, column, ahead);
  }
}

void multiply(const Product& product) {
  // Tiles of even height, since a low one makes poor use of each weight that it loads.
  const size_t tiles = hwy::DivCeil(product.rows, k_tile_rows);
  const size_t height = product.rows / tiles;
  const size_t higher_tiles = product.rows % tiles;
  constexpr size_t quads = k_block_size / k_quad;
  const size_t step = hwy::DivCeil(sizeof(WeightBlock) / quads, tiles);
  for (size_t column = 0; column < product.panels * k_panel_width; column += k_tile_width) {
    // Past the last panel lies more of the model.
    Lookahead ahead{reinterpret_cast<const std::byte*>(product.weights + (column / k_panel_width + 1) * product.blocks),
                    step};
    for (size_t tile = 0, row = 0; tile < tiles; ++tile) {
      const size_t count = height + (tile < higher_tiles ? 1 : 0);
      multiply_rows(product, row, count, column, ahead);
      row += count;
      ahead.next += step * quads * product.blocks;
    }
  }
}
