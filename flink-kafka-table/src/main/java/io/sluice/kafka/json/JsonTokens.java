package io.sluice.kafka.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.JsonReadContext;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import com.fasterxml.jackson.core.util.BufferRecycler;
import io.sluice.core.row.Words;
import io.sluice.core.text.EightDigits;
import io.sluice.core.text.Utf8;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import org.jspecify.annotations.Nullable;

/**
 * Jackson's tokenizer, strict but for NaN and the infinities. It is reused from record to record,
 * and with the positions of its tokens laid open, so that values go from the record's bytes to the
 * row without becoming Java strings.
 */
final class JsonTokens extends UTF8StreamJsonParser {
  private static final long ONES = 0x0101010101010101L;

  private final JsonReadContext root = _parsingContext;
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private ByteBuffer decoded = ByteBuffer.allocate(256);
  private boolean plain;

  JsonTokens() {
    super(
        newContext(),
        JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature().getMask(),
        null,
        null,
        ByteQuadsCanonicalizer.createRoot()
            .makeChild(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES.getMask()),
        new byte[0],
        0,
        0,
        0,
        false);
  }

  static IOContext newContext() {
    return new IOContext(
        StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build(),
        StreamWriteConstraints.defaults(),
        ErrorReportConfiguration.defaults(),
        new BufferRecycler(),
        ContentReference.redacted(),
        false);
  }

  /** Starts on another text, and gives its first token. */
  @Nullable JsonToken open(byte[] text, int from, int to) throws IOException {
    _inputBuffer = text;
    _inputPtr = from;
    _inputEnd = to;
    _currInputRow = 1;
    _currInputRowStart = 0;
    _parsingContext = root;
    _currToken = null;
    _tokenIncomplete = false;
    return nextToken();
  }

  byte[] text() {
    return _inputBuffer;
  }

  /** Where the current value begins. */
  int valueStart() {
    return (int) _tokenInputTotal - 1;
  }

  /** Passes over the rest of the current value, and says where it ends. */
  int skipValue(JsonToken token) throws IOException {
    if (token == JsonToken.VALUE_STRING) {
      _skipString();
    } else if (token.isStructStart()) {
      skipChildren();
    }
    return _inputPtr;
  }

  int position() {
    return _inputPtr;
  }

  /**
   * Passes over the next field if its lead is this one, and its value of a kind that Jackson lets
   * us resume at.
   */
  boolean skipField(JsonLead lead) throws IOException {
    int start = _inputPtr + lead.length();
    if (!lead.isAt(_inputBuffer, _inputPtr, _inputEnd)) {
      return false;
    }
    int first = _inputBuffer[start];
    _inputPtr = start + 1;
    if (first == '"') {
      _skipString();
    } else if (isDigit(first)) {
      _parseUnsignedNumber(first);
    } else if (first == '-' && start + 1 < _inputEnd && isDigit(_inputBuffer[start + 1])) {
      _parseUnsignedNumber(_inputBuffer[_inputPtr++]);
    } else if (first == 'n') {
      _matchNull();
    } else if (first == 't') {
      _matchTrue();
    } else if (first == 'f') {
      _matchFalse();
    } else {
      _inputPtr = start - lead.length();
      return false;
    }
    return true;
  }

  /** Tells Jackson that the object in hand has had a field, so that a comma is due. */
  void countField() {
    _parsingContext.expectComma();
  }

  /** Whether nothing but white space is left. */
  boolean isAtEnd() throws IOException {
    return _inputPtr == _inputEnd || nextToken() == null;
  }

  /** Whether the string last passed over is UTF-8 without escapes, and so is its own value. */
  boolean wasPlain() {
    return plain;
  }

  /** The UTF-8 of the string whose content begins here, or null if it has half a surrogate pair. */
  @Nullable ByteBuffer unescape(int contentStart) throws IOException {
    int resume = _inputPtr;
    int end = _inputEnd;
    _inputPtr = contentStart;
    _inputEnd = _inputBuffer.length;
    _finishString();
    _inputPtr = resume;
    _inputEnd = end;
    return encode(
        CharBuffer.wrap(
            _textBuffer.getTextBuffer(), _textBuffer.getTextOffset(), _textBuffer.size()));
  }

  /** The text's UTF-8, good until the next call, or null if it has half a surrogate pair. */
  @Nullable ByteBuffer encode(CharBuffer text) {
    if (decoded.capacity() < 3 * text.remaining()) {
      decoded = ByteBuffer.allocate(3 * text.remaining());
    }
    return encoder.reset().encode(text, decoded.clear(), true).isError() ? null : decoded.flip();
  }

  /** A string without escapes goes by a word at a time; Jackson takes over at any other. */
  @Override
  protected void _skipString() throws IOException {
    byte[] text = _inputBuffer;
    int at = _inputPtr;
    long seen = 0;
    long special;
    for (; ; at += Long.BYTES) {
      // Past the end stand zeros, which stop the run as any control character does.
      long word = Words.getUpTo(text, at, _inputEnd);
      special = special(word);
      seen |= word & (special - 1) & ~special;
      if (special != 0) {
        break;
      }
    }
    at += Long.numberOfTrailingZeros(special) >>> 3;
    boolean ascii = (seen & Words.HIGH_BITS) == 0;
    plain = at < _inputEnd && text[at] == '"' && (ascii || Utf8.isValid(text, _inputPtr, at));
    if (plain) {
      _tokenIncomplete = false;
      _inputPtr = at + 1;
    } else {
      _inputPtr = ascii ? at : _inputPtr;
      super._skipString();
    }
  }

  /**
   * Likewise for digits, which Jackson would copy one by one for a value that is never asked for.
   */
  @Override
  protected JsonToken _parseUnsignedNumber(int firstDigit) throws IOException {
    int whole = endOfDigits(_inputPtr);
    boolean fraction = whole < _inputEnd && _inputBuffer[whole] == '.';
    int end = fraction ? endOfDigits(whole + 1) : whole;
    boolean ordinary =
        end < _inputEnd
            && (_inputBuffer[end] == ',' || _inputBuffer[end] == '}')
            && end != whole + 1
            && (firstDigit != '0' || whole == _inputPtr)
            && end - _inputPtr < StreamReadConstraints.DEFAULT_MAX_NUM_LEN;
    if (!ordinary) {
      return super._parseUnsignedNumber(firstDigit);
    }
    _inputPtr = end;
    return fraction ? JsonToken.VALUE_NUMBER_FLOAT : JsonToken.VALUE_NUMBER_INT;
  }

  /** Whether text has a quote, a backslash or a control character. */
  static boolean needsEscapes(byte[] text, int from, int to) {
    for (int at = from; at < to; at += Long.BYTES) {
      long special = special(Words.getFrom(text, at));
      if (special != 0) {
        return at + (Long.numberOfTrailingZeros(special) >>> 3) < to;
      }
    }
    return false;
  }

  /** A high bit in each such byte of a word; only the lowest is exact. */
  private static long special(long word) {
    long control = (word - ONES * ' ') & ~word & Words.HIGH_BITS;
    return control | Words.find(word, (byte) '"') | Words.find(word, (byte) '\\');
  }

  private int endOfDigits(int from) {
    int at = from;
    int digits;
    do {
      digits = EightDigits.count(Words.getUpTo(_inputBuffer, at, _inputEnd));
      at += digits;
    } while (digits == Long.BYTES);
    return at;
  }

  private static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  /** Jackson closes itself at the end of its input, but there are more records to come. */
  @Override
  public void close() {}
}
