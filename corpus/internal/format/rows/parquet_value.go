package rows

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

const (
	secondsPerDay = 24 * 60 * 60
	localTime     = "2006-01-02T15:04:05.999999999"
	maxScale      = 1000 // of a decimal; Arrow's largest is 76
)

// A valueEncoder appends a Parquet value that is not null as JSON.
type valueEncoder func(dst []byte, v parquet.Value) []byte

func logicalType(t parquet.Type) format.LogicalTypeValue {
	if logical := t.LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

// encoderFor chooses by the declared logical type, or else by the one that an older annotation implies.
func encoderFor(t parquet.Type, logical format.LogicalTypeValue) valueEncoder {
	if logical == nil {
		logical = logicalType(t)
	}
	switch logical := logical.(type) {
	case *format.StringType, *format.EnumType:
		return appendText
	case *format.JsonType:
		return appendEmbeddedJSON
	case *format.UUIDType:
		return appendUUID
	case *format.Float16Type:
		return appendFloat16
	case *format.DateType:
		return timeEncoder(secondsPerDay*time.Second, time.DateOnly)
	case *format.TimeType:
		return timeEncoder(logical.Unit.Value.Duration(), "15:04:05.999999999")
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return timeEncoder(logical.Unit.Value.Duration(), time.RFC3339Nano)
		}
		return timeEncoder(logical.Unit.Value.Duration(), localTime)
	case *format.DecimalType:
		return decimalEncoder(min(int(logical.Scale), maxScale))
	case *format.IntType:
		if !logical.IsSigned {
			return appendUnsigned
		}
	}
	return appendPhysical
}

func appendPhysical(dst []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(dst, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(dst, signed(v), 10)
	case parquet.Int96: // the timestamp of Impala and Spark: nanoseconds, then the Julian day
		const julianEpoch = 2440588
		parts := v.Int96()
		days, nanoseconds := int64(parts[2])-julianEpoch, int64(parts[1])<<32|int64(parts[0])
		return appendString(dst, time.Unix(days*secondsPerDay, nanoseconds).UTC().Format(localTime))
	case parquet.Float:
		return appendFloat(dst, float64(v.Float()), 32)
	case parquet.Double:
		return appendFloat(dst, v.Double(), 64)
	}
	if utf8.Valid(bytesOf(v)) { // older writers leave their strings unmarked
		return appendText(dst, v)
	}
	return appendString(dst, base64.StdEncoding.EncodeToString(bytesOf(v)))
}

// bytesOf keeps the library from taking a number for the length of a string,
// as a damaged schema could make it do. The reader turns the panic into an error.
func bytesOf(v parquet.Value) []byte {
	if v.Kind() != parquet.ByteArray && v.Kind() != parquet.FixedLenByteArray {
		panic("a value does not have the type of its column")
	}
	return v.ByteArray()
}

func signed(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func appendUnsigned(dst []byte, v parquet.Value) []byte {
	if v.Kind() == parquet.Int32 {
		return strconv.AppendUint(dst, uint64(v.Uint32()), 10)
	}
	return strconv.AppendUint(dst, v.Uint64(), 10)
}

func appendText(dst []byte, v parquet.Value) []byte { return appendString(dst, bytesOf(v)) }

func appendEmbeddedJSON(dst []byte, v parquet.Value) []byte {
	values := itemsOf(fmt.Appendf(nil, "[%s]", bytesOf(v)))
	if len(values) != 1 { // It is not JSON after all.
		return appendText(dst, v)
	}
	return append(dst, onOneLine(values[0])...)
}

func appendUUID(dst []byte, v parquet.Value) []byte {
	b := bytesOf(v)
	return fmt.Appendf(dst, `"%x-%x-%x-%x-%x"`, b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// appendFloat writes a number that reads back as a float, or null where JSON has none.
func appendFloat(dst []byte, f float64, bits int) []byte {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return append(dst, "null"...)
	}
	notation := byte('f')
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		notation = 'e'
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, notation, -1, bits)
	if !bytes.ContainsAny(dst[start:], ".e") {
		dst = append(dst, ".0"...)
	}
	return dst
}

// appendFloat16 decodes IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction.
func appendFloat16(dst []byte, v parquet.Value) []byte {
	bits := binary.LittleEndian.Uint16(bytesOf(v))
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	f := math.Ldexp(1024+fraction, exponent-25)
	switch exponent {
	case 0: // subnormal
		f = math.Ldexp(fraction, -24)
	case 31: // infinity or NaN
		f = math.NaN()
	}
	if bits>>15 == 1 {
		f = -f
	}
	return appendFloat(dst, f, 32)
}

// timeEncoder writes a count of units since 1970.
func timeEncoder(unit time.Duration, layout string) valueEncoder {
	return func(dst []byte, v parquet.Value) []byte {
		n := signed(v)
		instant := time.Unix(n*int64(unit/time.Second), 0)
		if perSecond := int64(time.Second / unit); perSecond > 1 {
			instant = time.Unix(n/perSecond, n%perSecond*int64(unit))
		}
		return appendString(dst, instant.UTC().Format(layout))
	}
}

func decimalEncoder(scale int) valueEncoder {
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return func(dst []byte, v parquet.Value) []byte {
		return append(dst, new(big.Rat).SetFrac(unscaled(v), divisor).FloatString(scale)...)
	}
}

// unscaled returns the digits of a decimal, which are an integer or big-endian bytes in two's complement.
func unscaled(v parquet.Value) *big.Int {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return big.NewInt(signed(v))
	}
	n := new(big.Int).SetBytes(bytesOf(v))
	if bits := 8 * len(bytesOf(v)); bits > 0 && n.Bit(bits-1) == 1 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(bits)))
	}
	return n
}
