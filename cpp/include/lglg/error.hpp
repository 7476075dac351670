// The exceptions that lglg throws, besides std::bad_alloc and, for I/O, std::filesystem_error.
#pragma once

#include <stdexcept>

#define LGLG_API __attribute__((visibility("default")))

namespace lglg {

/// Input that cannot be used. The message names the item and the cause.
struct LGLG_API InputError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// An image that holds impossible values or shows nothing to recognise.
struct LGLG_API ImageError : InputError {
  using InputError::InputError;
};

/// A gallery file that is damaged, foreign or too new.
struct LGLG_API GalleryFileError : InputError {
  using InputError::InputError;
};

/// A save that was refused because it would discard someone else's changes.
struct LGLG_API GalleryChangedError : GalleryFileError {
  using GalleryFileError::GalleryFileError;
};

}  // namespace lglg
