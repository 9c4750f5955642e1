package weburl

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

const (
	forbiddenInHost = "\x00\t\n\r #/:<>?@[\\]^|"
	// maxUnicodeDomain bounds Punycode, which takes quadratic time. No name
	// this long resolves: DNS stops at 253 characters.
	maxUnicodeDomain = 1024
)

var domainProfile = sync.OnceValue(func() *idna.Profile {
	return idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))
})

// parseHost returns a host's canonical text. Only special schemes have domains.
func parseHost(s string, special bool) (host string, ok bool) {
	if address, bracketed := strings.CutPrefix(s, "["); bracketed {
		address, closed := strings.CutSuffix(address, "]")
		host, ok = parseIPv6(address)
		return "[" + host + "]", ok && closed
	}
	if !special {
		return escape(s, inAnyPart), !strings.ContainsAny(s, forbiddenInHost)
	}
	host, ok = domainToASCII(unescape(s))
	if !ok || host == "" || strings.ContainsFunc(host, isForbiddenInDomain) {
		return "", false
	}
	if endsInNumber(host) {
		return parseIPv4(host)
	}
	return host, true
}

func isForbiddenInDomain(r rune) bool {
	return r < ' ' || r == '%' || r == 0x7f || strings.ContainsRune(forbiddenInHost, r)
}

func domainToASCII(domain string) (string, bool) {
	if !strings.ContainsFunc(domain, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(domain), true
	}
	if len(domain) > maxUnicodeDomain {
		return "", false
	}
	ascii, err := domainProfile().ToASCII(domain)
	return ascii, err == nil
}

func endsInNumber(domain string) bool {
	domain = strings.TrimSuffix(domain, ".")
	last := domain[strings.LastIndexByte(domain, '.')+1:]
	if hex, ok := strings.CutPrefix(last, "0x"); ok {
		return strings.Trim(hex, "0123456789abcdef") == ""
	}
	return last != "" && strings.Trim(last, "0123456789") == ""
}

// parseIPv4 reads one to four numbers, of which the last fills the remaining bytes.
func parseIPv4(s string) (string, bool) {
	parts := strings.SplitN(strings.TrimSuffix(s, "."), ".", 4)
	var address uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		n, err := parseIPv4Number(part, bits)
		if err != nil {
			return "", false
		}
		address = address<<bits | n
	}
	var octets [4]byte
	binary.BigEndian.PutUint32(octets[:], uint32(address))
	return netip.AddrFrom4(octets).String(), true
}

func parseIPv4Number(s string, bits int) (uint64, error) {
	switch {
	case strings.HasPrefix(s, "0x"):
		return strconv.ParseUint("0"+s[2:], 16, bits)
	case strings.HasPrefix(s, "0"):
		return strconv.ParseUint(s, 8, bits)
	}
	return strconv.ParseUint(s, 10, bits)
}

func parseIPv6(s string) (string, bool) {
	address, err := netip.ParseAddr(s)
	if err != nil || !address.Is6() || address.Zone() != "" {
		return "", false
	}
	if address.Is4In6() { // which netip would write with dots
		b := address.As4()
		return fmt.Sprintf("::ffff:%x:%x", binary.BigEndian.Uint16(b[:]), binary.BigEndian.Uint16(b[2:])), true
	}
	return address.String(), true
}
