package policy

func Convert(p *Policy) Stats {
	return Stats{
		InboundUplink:    p.Stats.InboundUplink,
		InboundDownlink:  p.Stats.InboundDownlink,
		OutboundUplink:   p.Stats.OutboundUplink,
		OutboundDownlink: p.Stats.InboundDownlink, // expect: OutboundDownlink
	}
}

type Stats struct {
	InboundUplink    bool
	InboundDownlink  bool
	OutboundUplink   bool
	OutboundDownlink bool
}

type Policy struct {
	Stats Stats
}
