#pragma once

#include <atomic>
#include <vector>

#include "storage/file.hpp"

namespace lglg {

/// Rows of equal width that never change, so copies of a table share them. Rows from a file are
/// checked against their checksums on first use.
class Table {
 public:
  explicit Table(size_t width = 0) : width_(width) {}

  /// The rows of a file. `name` is their tensor's, for messages.
  Table(const Source& source, const std::string& name, View<const std::uint8_t, 2> rows,
        const std::uint64_t* checksums);

  [[nodiscard]] size_t width() const { return width_; }
  [[nodiscard]] size_t size() const { return rows_.size(); }
  [[nodiscard]] std::uint64_t checksum_of(size_t row) const { return rows_[row].checksum; }

  /// Throws GalleryFileError if the row is damaged.
  Bytes operator[](size_t row) const {
    const Row& entry = rows_[row];
    if (entry.verified != nullptr && !entry.verified->load(std::memory_order_relaxed)) verify(row);
    return {entry.data, {width_}};
  }

  template <class T>
  [[nodiscard]] const T* row(size_t index) const {
    return reinterpret_cast<const T*>((*this)[index].data());
  }

  template <class T>
  [[nodiscard]] std::vector<const T*> rows() const {
    std::vector<const T*> all(size());
    for (size_t i = 0; i < all.size(); ++i) all[i] = row<T>(i);
    return all;
  }

  /// Copies in `count` rows.
  void append(const void* rows, size_t count = 1);

  /// Keeps the rows whose flag is set.
  void filter(const std::vector<bool>& keep);

 private:
  struct Row {
    const std::uint8_t* data;
    std::uint64_t checksum;
    std::atomic<bool>* verified;  ///< null unless the row lies in a file
  };

  void verify(size_t row) const;

  size_t width_;
  std::vector<Row> rows_;
  std::vector<std::shared_ptr<const void>> owners_;
  std::string damage_message_;
};

}  // namespace lglg
