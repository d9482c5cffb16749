package io.sluice.kafka.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteContext;
import com.fasterxml.jackson.core.json.UTF8JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import io.sluice.core.row.Words;
import io.sluice.core.text.TextPrinter;
import java.io.IOException;
import java.util.Arrays;

/**
 * Jackson's generator, reused from record to record, and with its buffer laid open, so that numbers
 * and times are printed straight into it.
 */
final class JsonOutput extends UTF8JsonGenerator {
  /** Texts up to this length are copied a word at a time. */
  private static final int SHORT_BYTES = 256;

  private final ByteArrayBuilder flushed;

  JsonOutput() {
    this(new ByteArrayBuilder());
  }

  private JsonOutput(ByteArrayBuilder flushed) {
    super(
        JsonTokens.newContext(),
        JsonGenerator.Feature.collectDefaults()
            | StreamWriteFeature.USE_FAST_DOUBLE_WRITER.mappedFeature().getMask(),
        null,
        flushed,
        '"');
    this.flushed = flushed;
    setRootValueSeparator(null);
  }

  /** Takes out all that has been written. */
  byte[] takeRecord() throws IOException {
    if (flushed.size() > 0) {
      _flushBuffer();
      byte[] record = flushed.toByteArray();
      flushed.reset();
      return record;
    }
    byte[] record = Arrays.copyOf(_outputBuffer, _outputTail);
    _outputTail = 0;
    return record;
  }

  /** Begins a value, and gives the array to print it into, from {@link #end} on. */
  byte[] beginValue() throws IOException {
    _verifyValueWrite(WRITE_NUMBER);
    return room(TextPrinter.ROOM);
  }

  /** As {@link #beginValue}, for a string that needs no escapes. */
  byte[] beginString() throws IOException {
    beginValue()[_outputTail++] = '"';
    return _outputBuffer;
  }

  int end() {
    return _outputTail;
  }

  void endValue(int end) {
    _outputTail = end;
  }

  void endString(int end) {
    _outputBuffer[end] = '"';
    _outputTail = end + 1;
  }

  void writeName(SerializedString name) throws IOException {
    byte[] quoted = name.asQuotedUTF8();
    if (quoted.length > SHORT_BYTES) {
      writeFieldName(name);
      return;
    }
    byte[] buffer = room(SHORT_BYTES);
    if (_writeContext.writeFieldName(name.getValue()) == JsonWriteContext.STATUS_OK_AFTER_COMMA) {
      buffer[_outputTail++] = ',';
    }
    buffer[_outputTail++] = '"';
    copyString(quoted, 0, quoted.length);
  }

  void writeText(byte[] text, int from, int length) throws IOException {
    if (length > SHORT_BYTES || JsonTokens.needsEscapes(text, from, from + length)) {
      writeUTF8String(text, from, length);
      return;
    }
    _verifyValueWrite(WRITE_STRING);
    room(SHORT_BYTES)[_outputTail++] = '"';
    copyString(text, from, length);
  }

  private void copyString(byte[] text, int from, int length) {
    Words.copy(text, from, _outputBuffer, _outputTail, length);
    endString(_outputTail + length);
  }

  /** The buffer, with room for this many bytes, and for a comma and quotes around them. */
  private byte[] room(int length) throws IOException {
    if (_outputTail + length + 3 > _outputEnd) {
      _flushBuffer();
    }
    return _outputBuffer;
  }
}
