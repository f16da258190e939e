/// @file
/// Splits preprocessed C++ into tokens.
#pragma once

#include <string_view>
#include <vector>

namespace cusim {

enum class TokenKind { word, literal, punctuation, end };

struct Token {
  TokenKind kind = TokenKind::end;
  std::string_view trivia;  ///< The white space, comments and `#` lines that come before it.
  std::string_view text;    ///< Punctuation is one character, except for `::` and `->`.
};

/// Every byte of `source` lands in exactly one token, and the last token is of kind `end`.
std::vector<Token> tokenize(std::string_view source);

}  // namespace cusim
