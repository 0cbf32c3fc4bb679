package main

// These stand for the black boxes. Replace them with calls to your own.

// sensorChecksum is what a device appends to a message.
func sensorChecksum(message []byte) uint16 {
	sum := uint16(0xffff)
	for _, b := range message {
		sum ^= uint16(b)
		for range 8 {
			sum = sum>>1 ^ sum&1*0xa001
		}
	}
	return sum
}

// validNumber checks an ISBN-10.
func validNumber(digits []int) bool {
	sum, total := 0, 0
	for _, digit := range digits {
		sum += digit
		total += sum
	}
	return total%11 == 0
}

// validFrame checks the CRC-16 in the last two bytes of a frame.
func validFrame(frame []byte) bool {
	crc := uint16(0xffff)
	for _, b := range frame {
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*0x1021
		}
	}
	return crc == 0
}
