#include <cstdio>

#include "cusim/report_json.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

constexpr int kReportVersion = 1;

struct Json {
  std::string text;
};

Json encode(Json json) { return json; }
Json encode(std::integral auto number) { return {std::to_string(number)}; }

Json encode(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    if (static_cast<unsigned char>(c) >= ' ') {
      out += c;
      continue;
    }
    std::array<char, 8> escape{};
    std::snprintf(escape.data(), escape.size(), "\\u%04x", c);
    out += escape.data();
  }
  return {out + "\""};
}

class Object {
 public:
  template <typename Value>
  Object& add(std::string_view key, const Value& value) {
    text_ += concat(text_.empty() ? "" : ", ", "\"", key, "\": ", encode(value).text);
    return *this;
  }
  Object& add(const SourceLine& where) { return add("file", where.file).add("line", where.line); }
  Json json() const { return {"{" + text_ + "}"}; }

 private:
  std::string text_;
};

template <typename Items, typename Encode>
Json list(const Items& items, Encode encode_item, const char* separator = ",\n") {
  std::string out;
  for (const auto& item : items) out += (out.empty() ? "" : separator) + encode_item(item).text;
  return {"[" + out + "]"};
}

template <typename Numbers>
Json numbers(const Numbers& items) {
  return list(
      items, [](auto number) { return encode(number); }, ", ");
}

Object party_fields(const Party& party) {
  Object object;
  object.add(party.where).add("actor", party.actor);
  if (party.in_kernel)
    object.add("thread", numbers(party.thread)).add("block", numbers(party.block));
  return object;
}

Json finding_json(const Finding& finding) {
  Object object = party_fields(finding.parties.front());
  object.add("kind", finding.kind).add("message", finding.message);
  if (finding.parties.size() > 1) object.add("other", party_fields(finding.parties[1]).json());
  return object.json();
}

Json note_json(const Note& note) {
  return Object().add(note.where).add("message", note.message).json();
}

Json access_json(const AccessCost& access) {
  return Object()
      .add(access.where)
      .add("space", access.space)
      .add("operation", access.operation)
      .add("bytes_per_lane", access.bytes_per_lane)
      .add("requests", access.requests)
      .add("active_lanes", access.active_lanes)
      .add("distinct_bytes", access.distinct_bytes)
      .add("cost", access.cost)
      .add("ideal_cost", access.ideal_cost)
      .add("worst_cost", access.worst_cost)
      .add("worst_ideal_cost", access.worst_ideal_cost)
      .add("worst_offsets", numbers(access.worst_offsets))
      .json();
}

void add_totals(Object& object, const Launch& launch, const char* space, const char* operation,
                const char* unit) {
  uint64_t requests = 0;
  uint64_t cost = 0;
  for (const AccessCost& access : launch.accesses) {
    if (access.space != space || access.operation != operation) continue;
    requests += access.requests;
    cost += access.cost;
  }
  object.add(concat(space, "_", operation, "_requests"), requests);
  object.add(concat(space, "_", operation, "_", unit), cost);
}

Json launch_json(const Launch& launch) {
  Object object;
  object.add("kernel", launch.kernel).add("signature", launch.signature).add(launch.where);
  object.add("grid", numbers(launch.grid)).add("block", numbers(launch.block));
  object.add("shared_bytes", launch.shared_bytes);
  object.add("managed_page_faults", launch.managed_page_faults);
  object.add("overlapped_copy_bytes", launch.overlapped_copy_bytes);
  object.add("matrix_multiply_adds", launch.matrix_multiply_adds);
  object.add("working_threads", launch.working_threads);
  for (const char* operation : {"load", "store", "atomic"}) {
    add_totals(object, launch, "global", operation, "sectors");
    add_totals(object, launch, "shared", operation, "wavefronts");
  }
  add_totals(object, launch, "constant", "load", "addresses");
  object.add("accesses", list(launch.accesses, access_json));
  object.add("barriers", list(launch.barriers, [](const BarrierCount& barrier) {
               return Object().add(barrier.where).add("count", barrier.count).json();
             }));
  return object.json();
}

Json operation_json(const Operation& operation) {
  return Object()
      .add("id", operation.id)
      .add("kind", operation.kind)
      .add("name", operation.name)
      .add(operation.where)
      .add("stream", operation.stream)
      .add("bytes", operation.bytes)
      .add("direction", operation.direction)
      .add("pageable", Json{operation.pageable ? "true" : "false"})
      .add("after", numbers(operation.after))
      .json();
}

Json wait_json(const Wait& wait) {
  return Object()
      .add("name", wait.name)
      .add(wait.where)
      .add("after", numbers(wait.after))
      .add("next_operation", wait.next_operation)
      .json();
}

Json call_json(const CallCount& call) {
  return Object().add("name", call.name).add(call.where).add("count", call.count).json();
}

}  // namespace

std::string to_json(const Report& report) {
  Object object;
  object.add("version", kReportVersion);
  object.add("findings", list(report.findings, finding_json));
  object.add("notes", list(report.notes, note_json));
  object.add("launches", list(report.launches, launch_json));
  object.add("operations", list(report.operations, operation_json));
  object.add("waits", list(report.waits, wait_json));
  object.add("calls", list(report.calls, call_json));
  object.add("host_page_faults", report.host_page_faults);
  object.add("peak_device_bytes", report.peak_device_bytes);
  return object.json().text + "\n";
}

}  // namespace cusim
