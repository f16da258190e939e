#include "contest_report.hpp"

#include <cublas_v2.h>

#include <array>
#include <iomanip>
#include <iostream>

#include "ceilings.hpp"
#include "seal.hpp"

#ifdef WORKBOOK_WITH_CUDNN
#include <cudnn.h>
#endif

namespace wb {
namespace {

constexpr size_t kMostSpans = 600;
constexpr std::array kRoles{"naive", "yours", "solution", "library", "ceiling", "cpu", "candidate"};
constexpr std::array kFigures{"", "timeline", "roofline", "ladder", "sizes"};

std::string spans_json(const std::vector<Span>& spans) {
  const auto since_start = [&](uint64_t ns) {
    return static_cast<double>(ns - spans[0].start_ns) / 1e6;
  };
  std::string list;
  for (size_t i = 0; i < std::min(spans.size(), kMostSpans); ++i) {
    list += text(i > 0 ? ", " : "", "[\"", spans[i].kind, "\", ", spans[i].stream, ", ",
                 since_start(spans[i].start_ns), ", ", since_start(spans[i].end_ns), "]");
  }
  return "[" + list + "]";
}

std::string entry_json(const Entry& entry) {
  std::string json = text(R"({"name": )", std::quoted(entry.contestant->name), R"(, "role": ")",
                          kRoles.at(static_cast<size_t>(entry.contestant->role)), R"(", )");
  if (entry.error) return text(json, R"("error": )", std::quoted(*entry.error), "}");
  json += text(R"("median_ms": )", entry.quartile(2), R"(, "quartiles_ms": [)", entry.quartile(1),
               ", ", entry.quartile(3), "]");
  if (entry.relative_error) json += text(R"(, "relative_error": )", *entry.relative_error);
  if (const auto bytes = entry.contestant->workspace_bytes)
    json += text(R"(, "workspace_bytes": )", *bytes);
  if (!entry.spans.empty()) json += text(R"(, "timeline": )", spans_json(entry.spans));
  return json + "}";
}

}  // namespace

void print_machine() {
  cudaDeviceProp device{};
  CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
  std::cout << R"({"gpu": )" << std::quoted(device.name) << R"(, "libraries": {"cuda": ")"
            << CUDART_VERSION / 1000 << '.' << CUDART_VERSION % 1000 / 10 << R"(", "cublas": ")"
            << CUBLAS_VER_MAJOR << '.' << CUBLAS_VER_MINOR << '.' << CUBLAS_VER_PATCH;
#ifdef WORKBOOK_WITH_CUDNN
  std::cout << R"(", "cudnn": ")" << CUDNN_MAJOR << '.' << CUDNN_MINOR << '.' << CUDNN_PATCHLEVEL;
#endif
  std::cout << "\"}}\n";
}

void print_contest(const Contest& contest, const std::vector<Entry>& entries, bool shrunk) {
  std::string json =
      text(R"({"contest": )", std::quoted(contest.name), R"(, "bytes": )", contest.bytes,
           R"(, "flops": )", contest.flops, R"(, "shrunk": )", std::boolalpha, shrunk,
           R"(, "target": )", std::quoted(contest.target), R"(, "reference": )",
           std::quoted(contest.reference), R"(, "averaged": )", contest.averaged,
           R"(, "figure": ")", kFigures.at(static_cast<size_t>(contest.figure)), '"');
  if (contest.figure == Figure::roofline) {
    static const MeasuredCeilings kCeilings = measure_ceilings();
    json += text(R"(, "ceilings": {"bytes_per_second": )", kCeilings.bytes_per_second,
                 R"(, "flops_per_second": )", kCeilings.flops_per_second, "}");
  }
  if (!seal().empty()) json += text(R"(, "seal": ")", seal(), '"');
  std::string list;
  for (const Entry& entry : entries) list += (list.empty() ? "" : ", ") + entry_json(entry);
  std::cout << json << R"(, "contestants": [)" << list << "]}" << std::endl;
}

}  // namespace wb
