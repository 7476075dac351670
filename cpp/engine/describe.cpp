// Each method's descriptor of a face.
#include "engine/describe.hpp"

#include "engine/block_descriptor.hpp"
#include "engine/dense_descriptors.hpp"
#include "engine/landmarks.hpp"
#include "kernels/checks.hpp"
#include "kernels/parallel.hpp"

namespace lglg {
namespace {

struct Extractor {
  size_t dimension;
  std::function<void(const Face&, float*)> extract;
};

Extractor grid_extractor(const Method& method, BlockForm form) {
  const auto blocks = std::make_shared<const BlockDescriptor>(method.glg, form);
  return {blocks->grid(method.height, method.width).count() * blocks->values_per_block(),
          [blocks](const Face& face, float* out) {
            blocks->describe(normalise_light(face.pixels()), out);
          }};
}

Extractor keypoint_extractor(const Method& method) {
  const auto blocks = std::make_shared<const BlockDescriptor>(method.glg, BlockForm::gaussian);
  static_cast<void>(blocks->grid(method.height, method.width));  // throws unless a block fits
  return {kKeypoints * blocks->values_per_block(), [blocks](const Face& face, float* out) {
            blocks->describe_around(normalise_light(face.pixels()), keypoints_of(face), out);
          }};
}

Extractor extractor_of(const Method& method) {
  const size_t pixels = method.height * method.width;
  switch (method.descriptor) {
    case Descriptor::crop:
      return {pixels, [](const Face& face, float* out) {
                std::copy(face.crop.begin(), face.crop.end(), out);
              }};
    case Descriptor::gaussian:
      return grid_extractor(method, BlockForm::gaussian);
    case Descriptor::keypoint_gaussian:
      return keypoint_extractor(method);
    case Descriptor::log_covariance:
      return grid_extractor(method, BlockForm::log_covariance);
    case Descriptor::covariance:
      return grid_extractor(method, BlockForm::cholesky_factor);
    case Descriptor::gabor_phase: {
      const auto filter = std::make_shared<const GaborFilter>(method.glg.bank, method.channels);
      return {2 * filter->channels() * pixels,
              [filter](const Face& face, float* out) { gabor_phase(*filter, face.pixels(), out); }};
    }
    case Descriptor::gradient_orientation:
      return {2 * pixels,
              [](const Face& face, float* out) { gradient_orientation(face.pixels(), out); }};
    case Descriptor::block_lbp:
      return {block_lbp_dimension(method.height, method.width, method.glg.block),
              [block = method.glg.block](const Face& face, float* out) {
                block_lbp(face.pixels(), block, out);
              }};
  }
  throw InputError("unknown descriptor");
}

void require_finite(const std::vector<float>& values, const char* name) {
  require_values<InputError>(View<const float, 1>(values.data(), {values.size()}), Sign::any, name);
}

}  // namespace

void check_face(const Method& method, const Face& face) {
  require(face.height == method.height && face.width == method.width &&
              face.crop.size() == face.height * face.width,
          method.name, " needs crops of ", method.width, "x", method.height, " pixels, not ",
          face.width, "x", face.height);
  require(face.keypoints.empty() || face.keypoints.size() == 2 * kKeypoints, "a face needs ",
          kKeypoints, " key points or none");
  require(face.embedding.size() == method.embedding, "this method needs an embedding of ",
          method.embedding, " values with each face, not ", face.embedding.size());
  require_finite(face.keypoints, "a key point");
  require_finite(face.embedding, "an embedding");
}

size_t Method::dimension() const {
  return extractor_of(*this).dimension;
}

Face Method::crop(const ImageView& image, const std::optional<Eyes>& eyes,
                  const std::vector<Point>& landmarks) const {
  return crop_face(image, height, width, eyes, landmarks);
}

Array<float, 2> Method::describe(const std::vector<Face>& faces, const Threads& threads) const {
  const Extractor extractor = extractor_of(*this);
  Array<float, 2> out({faces.size(), extractor.dimension + embedding});
  parallel_for(faces.size(), threads, [&](size_t i) {
    check_face(*this, faces[i]);
    naming_image(i, [&] { extractor.extract(faces[i], out[i].data()); });
    std::copy_n(faces[i].embedding.data(), embedding, out[i].data() + extractor.dimension);
  });
  return out;
}

}  // namespace lglg
