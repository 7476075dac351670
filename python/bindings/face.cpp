#include "convert.hpp"

namespace lglg::bindings {
namespace {

using Pair = std::array<double, 2>;
using EyePairs = std::array<Pair, 2>;

ImageView view_of(const py::array& pixels) {
  if (pixels.ndim() != 2 && pixels.ndim() != 3) throw ImageError("an image has 2 or 3 dimensions");
  const auto is = [&](auto sample) {
    return pixels.dtype().equal(py::dtype::of<decltype(sample)>());
  };
  if (!is(std::uint8_t{}) && !is(std::uint16_t{}) && !is(float{})) {
    throw ImageError("pixels must be uint8, uint16 or float32");
  }
  const PixelType type = is(float{})           ? PixelType::float32
                         : is(std::uint16_t{}) ? PixelType::uint16
                                               : PixelType::uint8;
  const auto extent = [&](py::ssize_t axis) { return static_cast<size_t>(pixels.shape(axis)); };
  ImageView view(pixels.data(), extent(0), extent(1), pixels.ndim() == 3 ? extent(2) : 1, type);
  view.row_stride = pixels.strides(0);
  view.pixel_stride = pixels.strides(1);
  view.channel_stride = pixels.strides(pixels.ndim() - 1);
  return view;
}

Point point_of(const Pair& pair) {
  return {pair[0], pair[1]};
}

std::vector<Point> points_of(const std::vector<Pair>& pairs) {
  std::vector<Point> points(pairs.size());
  std::transform(pairs.begin(), pairs.end(), points.begin(), point_of);
  return points;
}

EyePairs pairs_of(const Eyes& eyes) {
  return {{{eyes.left.x, eyes.left.y}, {eyes.right.x, eyes.right.y}}};
}

py::tuple pack(const Face& face) {
  const auto bytes = [](const std::vector<std::uint8_t>& values) {
    return py::bytes(reinterpret_cast<const char*>(values.data()), values.size());
  };
  return py::make_tuple(face.height, face.width, bytes(face.crop), face.keypoints, face.embedding,
                        bytes(face.encoding));
}

Face unpack(const py::tuple& state) {
  using Floats = std::vector<float>;
  const auto [height, width, crop, keypoints, embedding, encoding] =
      state.cast<std::tuple<size_t, size_t, std::string, Floats, Floats, std::string>>();
  if (crop.size() != height * width) throw InputError("a pickled face is damaged");
  return {height,    width,     {crop.begin(), crop.end()},
          keypoints, embedding, {encoding.begin(), encoding.end()}};
}

}  // namespace

void bind_face(py::module_& module) {
  py::class_<Face>(module, "Face")
      .def(py::init([](View<const std::uint8_t, 2> crop) {
        return Face{crop.shape(0), crop.shape(1), {crop.begin(), crop.end()}};
      }))
      .def_property_readonly("crop",
                             [](const Face& face) {
                               return py::array_t<std::uint8_t>({face.height, face.width},
                                                                face.crop.data());
                             })
      .def_readwrite("keypoints", &Face::keypoints)
      .def_readwrite("embedding", &Face::embedding)
      .def(py::pickle(&pack, &unpack))
      .def("blank", &Face::blank)
      .def("pixels", &Face::pixels);

  module.def("crop_face",
             [](const py::array& pixels, size_t height, size_t width,
                const std::optional<EyePairs>& eyes, const std::vector<Pair>& landmarks) {
               const ImageView image = view_of(pixels);
               const py::gil_scoped_release release;
               std::optional<Eyes> given;
               if (eyes) given = Eyes{point_of((*eyes)[0]), point_of((*eyes)[1])};
               return crop_face(image, height, width, given, points_of(landmarks));
             });
  module.def("eyes_of", [](const std::vector<Pair>& landmarks) {
    return pairs_of(eyes_of(points_of(landmarks)));
  });
}

}  // namespace lglg::bindings
