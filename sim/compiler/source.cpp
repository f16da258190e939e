#include "compiler/source.hpp"

#include <algorithm>
#include <charconv>

#include "support/text.hpp"

namespace cusim {
namespace {

/// Calls `visit` with each line of `text`, its newline included.
template <typename Visit>
void for_each_line(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    visit(text.substr(0, length));
    text.remove_prefix(length);
  }
}

/// Copies `trivia` without its unrolling hints: clang wants a loop right after one, and the
/// rewriter puts a statement of its own there.
void append_trivia(std::string& out, std::string_view trivia) {
  for_each_line(trivia, [&](std::string_view line) {
    const bool hint = line.starts_with("#pragma unroll") || line.starts_with("#pragma nounroll");
    out += hint && line.ends_with('\n') ? "\n" : line;
  });
}

}  // namespace

bool Source::is_any(int i, std::initializer_list<std::string_view> texts) const {
  return std::find(texts.begin(), texts.end(), (*this)[i]) != texts.end();
}

int Source::partner(int i) const {
  const int step = is_any(i, {"(", "[", "{"}) ? 1 : -1;
  int depth = 0;
  for (int at = i; at >= 0 && at < size(); at += step) {
    if (is_any(at, {"(", "[", "{"})) depth += step;
    if (is_any(at, {")", "]", "}"})) depth -= step;
    if (depth == 0) return at;
  }
  fail(i, concat("this '", (*this)[i], "' has no partner"));
}

int Source::angle_partner(int i) const {
  const int step = (*this)[i] == "<" ? 1 : -1;
  const auto is_operator = [&](int at) {  // part of <<, <= or >=
    const bool less = (*this)[at] == "<";
    return (is_joined(at + 1) && ((*this)[at + 1] == "=" || (less && (*this)[at + 1] == "<"))) ||
           (less && is_joined(at) && (*this)[at - 1] == "<");
  };
  int depth = 1;
  for (int at = i + step; at >= 0 && at < size() && (*this)[at] != ";"; at += step) {
    if (step > 0 ? is_any(at, {"(", "[", "{"}) : is_any(at, {")", "]", "}"})) {
      at = partner(at);
    } else if (is_any(at, {"<", ">"}) && !is_operator(at)) {
      depth += (*this)[at] == (*this)[i] ? 1 : -1;
      if (depth == 0) return at;
    }
  }
  fail(i, concat("this '", (*this)[i], "' has no partner"));
}

std::string Source::spell(int begin, int end) const {
  std::string text;
  for (int i = begin; i < end; ++i) {
    if (i > begin && !is_joined(i)) text += ' ';
    text += (*this)[i];
  }
  std::replace(text.begin(), text.end(), '\n', ' ');
  return text;
}

void Source::erase(int begin, int end) {
  for (int i = begin; i < end; ++i) {
    // Only a raw string spans lines.
    replace(i, std::string(std::count((*this)[i].begin(), (*this)[i].end(), '\n'), '\n'));
  }
}

std::string Source::render() const {
  std::string out;
  for (int i = 0; i <= size(); ++i) {
    append_trivia(out, tokens_[i].trivia);
    const auto found = edits_.find(i);
    if (found == edits_.end()) {
      out += tokens_[i].text;
      continue;
    }
    const Edit& edit = found->second;
    out += edit.before + edit.text.value_or(std::string(tokens_[i].text)) + edit.after;
  }
  return out;
}

void Source::fail(int i, const std::string& message) const {
  // The preprocessor's markers, `# 12 "file.cu"`, say where the following line came from.
  std::string_view file = "<input>";
  long line = 1;
  const char* start = tokens_.front().trivia.data();
  for_each_line({start, token(i).text.data()}, [&](std::string_view text) {
    const size_t open = text.find('"');
    const size_t close = text.rfind('"');
    if (text.starts_with("# ") && open < close) {
      int marked = 0;
      std::from_chars(text.data() + 2, text.data() + open, marked);
      line = marked;
      file = text.substr(open + 1, close - open - 1);
    } else if (text.ends_with('\n')) {
      ++line;
    }
  });
  throw RewriteError(concat(file, ":", line, ": error: ", message));
}

}  // namespace cusim
