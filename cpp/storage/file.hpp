// Mapping files, and replacing them so that no crash can leave half of one.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "storage/checksum.hpp"

namespace lglg {

/// Bytes that stay valid for as long as anyone holds them.
struct Source {
  std::string name;  ///< for messages
  Bytes bytes;
  std::shared_ptr<const void> owner;
};

Source map_file(const std::filesystem::path& path);

using Sink = std::function<void(Bytes)>;

/// Calls `approve`, which may throw, and then puts what `write` produces at `path`, atomically,
/// durably and for its owner only. Other calls for the same folder wait from `approve` to the end.
void replace_file(const std::filesystem::path& path, const std::function<void()>& approve,
                  const std::function<void(const Sink&)>& write);

}  // namespace lglg
