"""Write the demo corpus: python data/make_demo.py [FOLDER]

Every story is made up, from model-written sentence patterns, and is labelled by the patterns that
it was drawn from. Most of a story is wording that a family of topics shares, and little of it
tells the siblings apart. Rocchio must drop the shared words to rank well, so tuning ρ matters.
"""

import datetime
import random
import re
import sys
import textwrap
from pathlib import Path

TRAIN, TEST = 640, 320
FOLDER = Path(__file__).parent.parent / "textcat" / "datasets" / "demo"
HEADER = """<!DOCTYPE lewis SYSTEM "lewis.dtd">
<!-- SYNTHETIC. Model-written and model-labelled. Not Reuters text: no story here is true. -->
"""

# place: (country, city)
PLACES = {
    "usa": ("the United States", "Chicago"),
    "uk": ("Britain", "London"),
    "japan": ("Japan", "Tokyo"),
    "canada": ("Canada", "Toronto"),
    "france": ("France", "Paris"),
    "brazil": ("Brazil", "São Paulo"),
    "australia": ("Australia", "Sydney"),
    "india": ("India", "Bombay"),
}

# In a pattern, {a|b} is a choice and $name is one of these.
SLOTS = {
    "firm": "{Ald|Bren|Cor|Dun|Elm|Fen|Gar|Hol|Kes|Lor|Mar|Nor}{wick|vale|mont|ford|stead|holt} "
    "{Corp|Inc|Group|Holdings|Industries|Ltd}",
    "who": "{analysts|officials|traders|dealers|industry sources|economists|brokers}",
    "when": "{last week|this month|in January|in February|last year|next quarter|by June|today}",
    "moved": "{rose|fell|climbed|slipped|jumped|eased|increased|declined|recovered|dropped}",
    "move": "{rise|fall|climb|slip|jump|ease|increase|decline|recover|drop}",
    "moving": "{rising|falling|climbing|slipping|easing|increasing|declining|recovering}",
}

VAGUE_HEADLINE = "$city $who {await|weigh|welcome|question} {report|figures|statement|news}"
# Each block has one pattern a line.
GENERAL = """
{A spokesman|A spokeswoman|The statement} {gave no further details|declined to elaborate}
The {news|announcement|report} {surprised|disappointed|encouraged|reassured} $who in $city
{Final|Revised|Detailed} {figures|estimates|forecasts} are {due|expected|promised} {soon|in May}
The outlook {remains|looks|appears} {uncertain|bright|mixed|fragile|stable}, $who {said|added|noted}
A {newspaper|radio|television} report on the {matter|plan|talks} could not be confirmed
{Elections|Budget talks|Holidays|Tax changes} may {delay|complicate|hasten} a decision, $who said
"""
FAMILIES = {
    "company": """
$firm said its {board|directors|management} {reviewed|approved|discussed} the plan $when
The company's {shares|stock} $moved $n cts to $n dlrs in {heavy|light|active|early} trading
{Shareholders|Investors|Stockholders} will {meet|vote|be briefed} at the annual meeting in $city
The company {makes|sells|distributes} {pumps|software|furniture|toys|medicines|tools|paper|glass}
Its {chairman|president|treasurer} said the {division|subsidiary|business} is {growing|shrinking}
The group {employs|has hired|laid off} $n workers at {plants|stores|offices} in $country
""",
    "money": """
The central bank of $country {acted|stayed out|signalled a change} in the money market $when
{Bankers|Dealers} said monetary policy was {tightening|loosening|unchanged} amid $moving inflation
The finance minister {told parliament|warned|repeated} that {stability|growth} comes first
{Reserves|Deposits|Liquid funds} held by commercial banks $moved by $n billion dlrs
Financial markets were {nervous|calm|quiet} before the {governor's speech|treasury's statement}
The {bank|treasury} {supplied|drained|injected} $n mln through {bills|repurchase agreements}
""",
    "farm": """
The agriculture {ministry|department} {raised|lowered|kept} its crop estimate at $n mln tonnes
{Rain|Drought|Frost|Dry weather} {delayed|helped|damaged|threatens} {planting|harvesting|crops}
{Farmers|Growers} in $country are {holding back|selling|storing} this season's crop
Exporters {sold|offered|registered} $n,000 tonnes at a tender for {May|June|July} delivery
{Yields|Plantings|Farm stocks} $moved as {subsidies|support prices} were {cut|frozen|extended}
Crop {inspectors|surveys} found {good|poor|uneven} {soil moisture|quality} in growing regions
""",
    "energy": """
The energy ministry of $country said {output|production|consumption} $moved $n pct $when
$firm {drilled|tested|is drilling|abandoned} an offshore well at a depth of $n,000 feet
{Exploration|Drilling} in the {northern|coastal|southern} fields is $moving, producers said
The pipeline was {shut|reopened|repaired} after {a leak|an explosion|maintenance work}
{Mild|Cold} weather left fuel {inventories|supplies|demand} {higher|lower} than a year ago
The {licences|leases} cover $n blocks with {proven|probable|untapped} energy reserves
""",
    "commerce": """
{Exports|Imports} {from|to} $country $moved $n pct $when, the government said
{Negotiators|Delegates|Both sides} {met|will meet|failed to agree} in $city over the dispute
Foreign {buyers|suppliers|partners} {complained of|fear|reported} {delays|higher costs|disruption}
The commerce ministry {urged|promised|rejected} {talks|a settlement|new rules} on foreign goods
The volume of {goods|freight|overseas orders} is expected to $move again, $who said
""",
}
# topic: (family, relative size, headline, sentences of its own)
TOPICS = {
    "earn": ("company", 22, "$firm {reports on|reviews|closes} {quarter|year}", """
{Net|Operating|Pretax} {profit|profits|income|earnings} $moved to $n mln dlrs from $n mln
The quarterly {loss|dividend|payout} was $n cts a share against $n cts
{Revenues|Margins|Earnings} should $move after a {writeoff|tax credit|one-time gain}
"""),
    "acq": ("company", 14, "$firm {in talks with|agrees deal with|approaches} $firm", """
$firm {agreed to acquire|is acquiring|acquired|offered to buy} the unit for $n mln dlrs
The {merger|takeover|acquisition|buyout} needs the approval of {regulators|lenders}
$firm {raised|bought|disclosed} a $n pct stake and may {bid|seek control|merge the two}
"""),
    "money-fx": ("money", 8, "{dollar|yen|sterling|bank} {steady|watched} in $city", """
The {dollar|yen|franc|pound} $moved against most other {currencies|units}
The bank {intervened|is intervening|may intervene} to {defend|steady} the currency
Ministers want to {stabilize|realign} exchange rates and deter {speculators|speculation}
"""),
    "interest": ("money", 6, "$city {banks|lenders} {weigh|announce} {move|change}", """
The {prime|discount|base} rate was {cut|raised|lifted} by {half a|a quarter|one} point
{Borrowers|Mortgage lenders} expect interest rates to $move further
The cost of {borrowing|overnight lending|short-term loans} is $moving
"""),
    "grain": ("farm", 3, "{cereal|grain|crop} outlook in $country", """
{Barley|Rice|Sorghum|Oats} accounted for most of the {grain|cereal} {sales|shipments}
Grain {elevators|silos|merchants} {handled|expect} $moving volumes
"""),
    "wheat": ("farm", 5, "$country {updates|revises} {wheat|crop|harvest} figures", """
{Winter|Spring|Durum|Soft} wheat made up most of the {grain|total}
{Flour mills|Millers|Bakers} {bought|are buying|sought} more {wheat|milling grain}
"""),
    "corn": ("farm", 3, "$country {updates|revises} {corn|crop|harvest} figures", """
{Yellow|White|Hybrid} {corn|maize} made up most of the {grain|total}
{Feedlots|Starch makers|Hog producers} {bought|are buying|sought} more {corn|maize}
"""),
    "coffee": ("farm", 2, "{growers|exporters} in $country await {quotas|harvest}", """
{Roasters|Buyers} paid more for {arabica|robusta|green} {coffee|beans}
Coffee {quotas|stocks|auctions} {covered|reached} $n,000 bags
"""),
    "crude": ("energy", 7, "{oil|energy|fuel} {output|price} $moving in $country", """
{Crude|Light crude|Oil} prices $moved to $n dlrs a barrel
{Refiners|Refineries} {processed|ordered|are processing} $n,000 barrels a day
Petroleum {exporters|ministers} {defended|exceeded|debated} their {ceiling|quotas}
"""),
    "nat-gas": ("energy", 2, "{gas|energy|fuel} {output|price} $moving in $country", """
The {field|well|line} {flowed|delivers|delivered} $n mln cubic feet a day
{Utilities|Distributors} {signed|are renegotiating} contracts for {natural|liquefied} gas
"""),
    "trade": ("commerce", 6, "$country {presses|answers|warns} {partners|critics}", """
The trade {deficit|surplus|gap} {widened|narrowed|is widening} to $n billion dlrs
{Tariffs|Sanctions|Duties} were {imposed|threatened} in retaliation for {dumping|barriers}
Lawmakers {drafted|oppose|are drafting} a {protectionist|tough} trade bill
"""),
    "ship": ("commerce", 3, "{delays|talks|dispute} {continue|drag on} in $country", """
{Dockers|Seamen|Pilots} {went on strike|are striking}, leaving $n {ships|vessels} waiting
A {tanker|freighter|vessel} {ran aground|was chartered|is loading} outside the {port|harbour}
"""),
    # Stories about none of the topics.
    "": ("company", 10, "$firm {makes announcement|outlines plans}", """
$firm {named|appointed|is seeking} a new chief {executive|engineer|counsel}
The company {filed|settled|lost} a {patent|contract} lawsuit against $firm
It {launched|recalled|is testing} a {product|model} aimed at {schools|hospitals|households}
"""),
}  # fmt: skip
#: The topic that a story may have as well.
COMPANIONS = {
    "acq": "earn",
    "money-fx": "interest",
    "interest": "money-fx",
    "wheat": "corn",
    "corn": "wheat",
    "crude": "ship",
    "nat-gas": "crude",
    "trade": "money-fx",
    "ship": "grain",
}


def fill(pattern, place, rng):
    country, city = PLACES[place]

    def slot(match):
        known = {"country": country, "city": city, "n": str(rng.randint(2, 95))}
        return (SLOTS | known)[match[1]]

    pattern = re.sub(r"\$([a-z]+)", slot, pattern)
    return re.sub(r"\{(.*?)\}", lambda match: rng.choice(match[1].split("|")), pattern)


def draw(block, count, rng):
    return rng.sample(block.strip().splitlines(), count)


def draw_patterns(topics, rng):
    family = TOPICS[topics[0]][0]
    patterns = draw(FAMILIES[family], rng.randint(3, 5), rng) + draw(GENERAL, 1, rng)
    for topic in topics:
        patterns += draw(TOPICS[topic][3], rng.choice([1, 1, 1, 2]), rng)
    # Passing mentions, which earn no label.
    if rng.random() < 0.6:
        patterns += draw(rng.choice(list(FAMILIES.values())), 1, rng)
    if rng.random() < 0.08:
        patterns += draw(rng.choice(list(TOPICS.values()))[3], 1, rng)
    rng.shuffle(patterns)
    return dict.fromkeys(patterns)


def story(number, rng):
    topics = rng.choices(list(TOPICS), [size for _, size, _, _ in TOPICS.values()])
    if topics[0] in COMPANIONS and rng.random() < 0.15:
        topics.append(COMPANIONS[topics[0]])
    place = rng.choices(list(PLACES), [1 / rank for rank in range(1, len(PLACES) + 1)])[0]
    headline = TOPICS[topics[0]][2] if rng.random() < 0.4 else VAGUE_HEADLINE
    title = fill(headline, place, rng).upper()
    sentences = [fill(pattern, place, rng) + "." for pattern in draw_patterns(topics, rng)]
    labels = {*topics, "grain"} if {"wheat", "corn"} & {*topics} else {*topics} - {""}
    day = datetime.date(1987, 3, 1) + datetime.timedelta(days=number // 10)
    lewis, hayes = ("TRAIN", "TRAINING-SET") if number <= TRAIN else ("TEST", "PUBLISHED-TESTSET")
    return f"""\
<REUTERS TOPICS="YES" LEWISSPLIT="{lewis}" CGISPLIT="{hayes}" OLDID="{number}" NEWID="{number}">
<DATE>{day.isoformat()}</DATE>
<TOPICS>{"".join(f"<D>{label}</D>" for label in sorted(labels))}</TOPICS>
<PLACES><D>{place}</D></PLACES>
<TEXT>
<TITLE>{title}</TITLE>
<DATELINE>{PLACES[place][1].upper()}, {day:%B} {day.day} - </DATELINE><BODY>\
{textwrap.fill(" ".join(sentences), 78, break_on_hyphens=False)}
</BODY></TEXT>
</REUTERS>
"""


def main(folder):
    rng = random.Random(0)
    stories = "".join(story(number, rng) for number in range(1, TRAIN + TEST + 1))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "reut2-000.sgm").write_bytes((HEADER + stories).encode("ascii", "xmlcharrefreplace"))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else FOLDER)
