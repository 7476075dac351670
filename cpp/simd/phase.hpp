// Matching phase codes by counting bits. See phase_layout.hpp.
#pragma once

#include "simd/batch.hpp"

namespace lglg::simd::LGLG_LEVEL {

using Bytes = Batch<std::uint8_t>;
using Shorts = Batch<std::int16_t>;
using Words = Batch<std::uint32_t>;
inline constexpr size_t kBytes = kLanes<std::uint8_t>;

template <class To, class From>
LGLG_INLINE Batch<To> as(From batch) {
  return xsimd::bitwise_cast<To>(batch);
}

/// Shifts bytes right. The caller masks off what comes in from the next byte.
template <int Bits>
LGLG_INLINE Bytes shifted(Bytes bytes) {
  return as<std::uint8_t>(as<std::uint16_t>(bytes) >> Bits);
}

/// The number of set bits in each byte. xsimd has no such operation, nor a shuffle within lanes.
LGLG_INLINE Bytes count_bits(Bytes bytes) {
#if defined(__AVX2__)
  const __m128i table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
  const auto of_nibbles = [&](Bytes nibbles) -> Bytes {
#if defined(__AVX512BW__)
    return _mm512_shuffle_epi8(_mm512_broadcast_i32x4(table), nibbles & Bytes(15));
#else
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), nibbles & Bytes(15));
#endif
  };
  return of_nibbles(bytes) + of_nibbles(shifted<4>(bytes));
#elif defined(__ARM_NEON)
  return vcntq_u8(bytes);
#else
  bytes -= shifted<1>(bytes) & Bytes(0x55);
  bytes = (bytes & Bytes(0x33)) + (shifted<2>(bytes) & Bytes(0x33));
  return (bytes + shifted<4>(bytes)) & Bytes(15);
#endif
}

LGLG_INLINE Shorts even_bytes(Bytes bytes) {
  return as<std::int16_t>(bytes) & Shorts(255);
}

LGLG_INLINE Shorts odd_bytes(Bytes bytes) {
  return as<std::int16_t>(as<std::uint16_t>(bytes) >> 8);
}

/// Adds neighbouring lanes, taken as unsigned.
LGLG_INLINE Words paired(Shorts shorts) {
  return (as<std::uint32_t>(shorts) & Words(0xFFFF)) + (as<std::uint32_t>(shorts) >> 16);
}

inline void pack_signs(Planes<const float> responses, const SignTest* tests, std::uint32_t* codes) {
  for (size_t x = 0; x < responses.width; x += kLanes<float>) {
    Words packed = load(codes + x);
    LGLG_UNROLL
    for (size_t t = 0; t < 8; ++t) {
      const SignTest& test = tests[t];
      const Floats response = load(responses.data + test.plane * responses.plane_stride + x);
      const auto passed =
          xsimd::batch_bool_cast<std::uint32_t>(response * test.sign > test.threshold);
      packed |= xsimd::bitwise_cast(passed) & Words(test.bit);
    }
    packed.store_unaligned(codes + x);
  }
}

/// The agreement of every block at a run of shifts. All the cells of a run are counted before any
/// block is summed, because a load that straddles two fresh stores would stall.
class BlockAgreement {
 public:
  static constexpr size_t kRun = 15;
  static constexpr size_t kSpan = round_up(kCells, kBytes);

  // NOLINTNEXTLINE(*-member-init): clearing 13 kB would take as long as a short search
  explicit BlockAgreement(const ShiftSearch& search)
      : search_(search), chance_(static_cast<std::int16_t>(search.codes * kSamples * 16)) {
    for (size_t p = 0; p < search.codes * kSamples; ++p) {
      std::memcpy(planes_[p], search.planes + p * kCells, kCells);
      std::memset(planes_[p] + kCells, 0, kSpan - kCells);
    }
    std::memset(differences_[kRun], 0, sizeof differences_[kRun]);
  }

  /// Takes the shifts from `first` on, and returns how many.
  size_t count_run(size_t first) {
    const size_t count = smaller(kRun, search_.shift_count - first);
    for (size_t s = 0; s < count; ++s) count_cells(search_.shifts[first + s], differences_[s]);
    std::memset(differences_[count], 0, kBytes);
    return count;
  }

  struct Halves {
    Shorts even, odd;
  };

  /// The blocks that start at one batch of cells, for shift `s` of the run.
  [[nodiscard]] LGLG_INLINE Halves at(size_t s, size_t cell) const {
    const std::uint8_t* upper = differences_[0] + s * kSpan + cell;
    const std::uint8_t* lower = upper + kCellColumns;
    const Shorts shared = Shorts(chance_) - odd_bytes(load(upper)) - odd_bytes(load(lower));
    return {shared - even_bytes(load(upper)) - even_bytes(load(lower)),
            shared - even_bytes(load(upper + 2)) - even_bytes(load(lower + 2))};
  }

  /// All ones for the cells at which a block does start.
  static LGLG_INLINE Halves real_blocks(size_t cell) {
    static constexpr auto kMask = [] {
      struct {
        std::int16_t slots[kBlockSlots];
      } mask{};
      for (size_t row = 0; row + 1 < kCellRows; ++row) {
        for (size_t column = 0; column + 1 < kCellColumns; ++column) {
          mask.slots[block_slot(row, column)] = -1;
        }
      }
      return mask;
    }();
    return {load(kMask.slots + cell / 2), load(kMask.slots + kHalfBlockSlots + cell / 2)};
  }

 private:
  LGLG_INLINE void count_cells(Shift shift, std::uint8_t* out) const {
    const std::uint8_t* moved[kSamples];
    LGLG_UNROLL
    for (size_t p = 0; p < kSamples; ++p) {
      const int y = kSampleAt[p][0] + search_.origin.y + shift.y;
      const int x = kSampleAt[p][1] + search_.origin.x + shift.x;
      const int offset =
          ((y & 7) * kCell + (x & 7)) * int{kProbePlane} + (y >> 3) * int{kCellColumns} + (x >> 3);
      moved[p] = search_.probe + kProbeOrigin + offset;
    }
    for (size_t code = 0; code < search_.codes; ++code) {
      for (size_t cell = 0; cell < kSpan; cell += kBytes) {
        Bytes sum = code == 0 ? Bytes(0) : load(out + cell);
        LGLG_UNROLL
        for (size_t p = 0; p < kSamples; ++p) {
          sum += count_bits(load(planes_[code * kSamples + p] + cell) ^
                            load(moved[p] + code * kProbeCode + cell));
        }
        sum.store_unaligned(out + cell);
      }
    }
  }

  const ShiftSearch& search_;
  std::int16_t chance_;
  alignas(64) std::uint8_t planes_[3 * kSamples][kSpan];
  alignas(64) std::uint8_t differences_[kRun + 1][kSpan];
};

inline void scan_shifts(const ShiftSearch& search, int hinge, std::uint32_t* totals,
                        float* squares) {
  BlockAgreement blocks(search);
  std::memset(squares, 0, kBlockSlots * sizeof(float));
  for (size_t first = 0; first < search.shift_count; first += BlockAgreement::kRun) {
    const size_t count = blocks.count_run(first);
    Words sums[BlockAgreement::kRun];
    for (Words& sum : sums) sum = Words(0);
    std::uint16_t quarters[kBlockSlots] = {};  // a run of quartered squares fits 16 bits
    for (size_t cell = 0; cell < BlockAgreement::kSpan; cell += kBytes) {
      const auto real = BlockAgreement::real_blocks(cell);
      Batch<std::uint16_t> even_squares(0), odd_squares(0);
      for (size_t s = 0; s < count; ++s) {
        const auto [even, odd] = blocks.at(s, cell);
        even_squares += as<std::uint16_t>(even * even) >> 2;
        odd_squares += as<std::uint16_t>(odd * odd) >> 2;
        const Shorts floor(static_cast<std::int16_t>(hinge));
        const Shorts even_excess = (max(even, floor) - floor) & real.even;
        const Shorts odd_excess = (max(odd, floor) - floor) & real.odd;
        sums[s] += paired(even_excess * even_excess + odd_excess * odd_excess);
      }
      even_squares.store_unaligned(quarters + cell / 2);
      odd_squares.store_unaligned(quarters + kHalfBlockSlots + cell / 2);
    }
    for (size_t s = 0; s < count; ++s) totals[first + s] = reduce_add(sums[s]);
    for (size_t slot = 0; slot < kBlockSlots; ++slot) {
      squares[slot] += static_cast<float>(4 * quarters[slot]);
    }
  }
}

inline void best_shifts(const ShiftSearch& search, std::int16_t* best) {
  BlockAgreement blocks(search);
  std::memset(best, 0, kBlockSlots * sizeof(std::int16_t));
  for (size_t first = 0; first < search.shift_count; first += BlockAgreement::kRun) {
    const size_t count = blocks.count_run(first);
    for (size_t cell = 0; cell < BlockAgreement::kSpan; cell += kBytes) {
      std::int16_t* target = best + cell / 2;
      Shorts best_even = load(target);
      Shorts best_odd = load(target + kHalfBlockSlots);
      for (size_t s = 0; s < count; ++s) {
        const auto [even, odd] = blocks.at(s, cell);
        const Shorts penalty(static_cast<std::int16_t>(search.shifts[first + s].penalty));
        best_even = max(best_even, even - penalty);
        best_odd = max(best_odd, odd - penalty);
      }
      const auto real = BlockAgreement::real_blocks(cell);
      (best_even & real.even).store_unaligned(target);
      (best_odd & real.odd).store_unaligned(target + kHalfBlockSlots);
    }
  }
}

template <size_t PlaneCount>
void scan_signatures_of(const SignatureScan& scan, float* out) {
  constexpr size_t kSize = PlaneCount * kRegions;
  constexpr size_t kAhead = 4;
  Floats sums[kLanes<float>] = {};
  size_t waiting = 0;
  for (size_t f = 0; f < scan.face_count; ++f) {
    const std::uint8_t* face = scan.faces[f];
    const std::uint8_t* next = scan.faces[smaller(f + kAhead, scan.face_count - 1)];
    for (size_t line = 0; line < kSize; line += 64) __builtin_prefetch(next + line);
    for (size_t v = 0; v < scan.view_count; ++v) {
      const std::uint8_t* view = scan.views + v * kSize;
      Shorts squares(0);
      for (size_t region = 0; region < kRegions; region += kBytes) {
        Bytes differences(0);
        LGLG_UNROLL
        for (size_t at = region; at < kSize; at += kRegions) {
          differences += count_bits(load(face + at) ^ load(view + at));
        }
        // Only agreement beyond chance counts, so a covered region costs nothing.
        const Bytes excess = ssub(Bytes(4 * PlaneCount), differences);
        squares += even_bytes(excess) * even_bytes(excess) + odd_bytes(excess) * odd_bytes(excess);
      }
      sums[waiting++] = to_float(as<std::int32_t>(paired(squares)));
      if (waiting < kLanes<float>) continue;
      lane_sums(sums).store_unaligned(out);
      out += waiting;
      waiting = 0;
    }
  }
  store_up_to(lane_sums(sums), out, waiting);
}

inline void scan_signatures(const SignatureScan& scan, float* out) {
  (scan.planes == 4 ? scan_signatures_of<4> : scan_signatures_of<16>)(scan, out);
}

}  // namespace lglg::simd::LGLG_LEVEL
