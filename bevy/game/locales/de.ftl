# | actor/chest.wait:3
# | source: Open
open_89990f8a8d58 = Öffnen

# | actor/chest.wait:12
# | source: Still empty.
still_empty_d544de4a765a = Immer noch leer.

# | actor/common.wait:5
# | source: Talk
talk_e515308ae0f2 = Reden

# | actor/hero.wait:13
# | source: Everything goes dark... and I wake up where I came in.
everything_goes_dark_8149f2ac3649 = Alles wird schwarz... und ich wache dort auf, wo ich hereinkam.

# | actor/hero.wait:23
# | source: Tab skips
tab_skips_15e5b93360e1 = Tab überspringt

# | actor/hero.wait:38
# | source: Space: { $verb }
space_verb_ae26daeb50b0 = Leertaste: { $verb }

# | actor/rock.wait:20
# | source: Dig
dig_c110d6b06e7f = Graben

# | actor/rock.wait:20
# | source: Kick the rubble
kick_the_rubble_8bf09c01b0c8 = Ins Geröll treten

# | actor/rock.wait:24
# | source: Ow.
ow_ecef9932fd40 = Au.

# | battle/fight.wait:15
# | source: Battle
battle_90faed821d72 = Kampf

# | battle/fight.wait:31
# | source: { $foe_name } has { $strength } strength left.
standing = { $foe_name } hat noch { $strength } Kraft.

# | battle/fight.wait:33
# | source: Strike
strike_460f0a1f9df6 = Zuschlagen

# | battle/fight.wait:34
# | source: Brace
brace_9ffcb4b2400d = In Deckung gehen

# | battle/fight.wait:35
# | source: Use something
use_something_b6987699abea = Etwas benutzen

# | battle/fight.wait:37
# | source: Quickly, now.
quickly_now_1e85e3d4d580 = Jetzt aber schnell.

# | battle/fight.wait:40
# | source: Size it up
size_it_up_6589ea165975 = Den Gegner mustern

# | battle/fight.wait:45
# | source: Back away
back_away_3ec825154599 = Zurückweichen

# | battle/fight.wait:63
# | source: The sword bites for { $damage }.
the_sword_bites_1e8ff7284602 = Das Schwert macht { $damage } Schaden.

# | battle/fight.wait:63
# | source: Your fist does 1. A sword would help.
your_fist_does_9934365aa213 = Deine Faust macht 1 Schaden. Ein Schwert wäre gut.

# | battle/fight.wait:71
# | source: A blow is coming, of { $low } to { $high }.
a_blow_is_4512586a5d7c = Gleich kommt ein Schlag, mit { $low } bis { $high } Schaden.

# | battle/fight.wait:72
# | source: It has an eye on your purse.
it_has_an_c92720ba8a6d = Dein Gegner schielt auf deinen Geldbeutel.

# | battle/fight.wait:73
# | source: It is wide open.
it_is_wide_3ea6ed705eee = Dein Gegner ist ohne Deckung.

# | battle/fight.wait:89
# | source: It overreaches, and you get in a jab for { $RiposteDamage }.
it_overreaches_and_ffec947261e9 = Dein Gegner holt zu weit aus, und du stichst für { $RiposteDamage } Schaden zu.

# | battle/fight.wait:107
# | source: That is better.
that_is_better_ca182799af43 = Schon besser.

# | battle/fight.wait:111
# | source: BANG! That does { $damage }.
bang_that_does_f2d4cfc0de85 = PENG! Das macht { $damage } Schaden.

# | battle/fight.wait:127
# | source: { $words } { $damage ->
# | source:     [0] You stand firm.
# | source:    *[other] You lose { $damage } health.
# | source: }
blow = { $words } { $damage ->
        [0] Du hältst stand.
        [one] Du verlierst einen Lebenspunkt.
       *[other] Du verlierst { $damage } Lebenspunkte.
    }

# | battle/fight.wait:132
# | source: { $words } It gains { $amount } strength.
words_it_gains_9ed303339dc4 = { $words } Es gewinnt { $amount } Kraft.

# | battle/fight.wait:139
# | source: { $words } It finds nothing.
words_it_finds_592911989e81 = { $words } Da ist nichts zu holen.

# | battle/fight.wait:139
# | source: { $words } You lose { $Money }.
words_you_lose_9beab63013d0 = { $words } Du verlierst { $Money }.

# | game/items.wait:19
# | source: Ore
ore_8c01f9f51ab9 = Erz

# | game/items.wait:19
# | source: A lump of hill, with ambitions.
a_lump_of_33fc5e0add99 = Ein Stück Berg, das es zu etwas bringen will.

# | game/items.wait:20
# | source: Gem
gem_3b64af529887 = Edelstein

# | game/items.wait:20
# | source: It winks when nobody is looking.
it_winks_when_deaa7eea18a5 = Er zwinkert, wenn niemand hinsieht.

# | game/items.wait:21
# | source: Perch
perch_83c7505d9eae = Barsch

# | game/items.wait:21
# | source: Blind, white, and still offended.
blind_white_and_464b5c5d85a5 = Blind, weiß und immer noch beleidigt.

# | game/items.wait:22
# | source: Boiled egg
boiled_egg_b7d3639654b1 = Gekochtes Ei

# | game/items.wait:22
# | source: Hard enough to travel.
hard_enough_to_7853581d5f79 = Hart genug zum Verreisen.

# | game/items.wait:23
# | source: Tonic
tonic_8b73e3235522 = Heiltrank

# | game/items.wait:23
# | source: It tastes of pennies.
it_tastes_of_b3c780dd1235 = Er schmeckt nach Kleingeld.

# | game/items.wait:24
# | source: Firecracker
firecracker_4004cbdb71bf = Knallfrosch

# | game/items.wait:24
# | source: Light it, throw it, in that order.
light_it_throw_4f41506dba84 = Anzünden, werfen. In dieser Reihenfolge.

# | game/items.wait:25
# | source: Sword
sword_f46b0ed63fff = Schwert

# | game/items.wait:25
# | source: Hold it by the blunt end.
hold_it_by_1cf4244e6046 = Am stumpfen Ende anfassen.

# | game/items.wait:26
# | source: Pot lid
pot_lid_a04eb0e9bcab = Topfdeckel

# | game/items.wait:26
# | source: It has never let a soup escape.
it_has_never_4a61b3198ac5 = Ihm ist noch keine Suppe entkommen.

# | game/items.wait:27
# | source: Lantern
lantern_6d19363fad2c = Laterne

# | game/items.wait:27
# | source: Property of the night watch.
property_of_the_a937a2a142fc = Eigentum der Nachtwache.

# | game/items.wait:28
# | source: Fishing rod
fishing_rod_d42f25753286 = Angel

# | game/items.wait:28
# | source: A stick, a string, and hope.
a_stick_a_32d15d43cdfe = Ein Stock, eine Schnur und Hoffnung.

# | game/items.wait:29
# | source: Clapper
clapper_d76ce28ad471 = Klöppel

# | game/items.wait:29
# | source: The tongue of a very large bell.
the_tongue_of_008f919e2690 = Die Zunge einer sehr großen Glocke.

# | game/items.wait:60
# | source: { $amount ->
# | source:     [one] { $amount } coin
# | source:    *[other] { $amount } coins
# | source: }
money = { $amount ->
        [one] { $amount } Münze
       *[other] { $amount } Münzen
    }

# | game/items.wait:65
# | source: { $name } x{ $count }
stack = { $count } x { $name }

# | game/items.wait:88
# | source: { $amount } more health
amount_more_health_106e42165d8c = { $amount } Leben mehr

# | game/items.wait:94
# | source: Received: { $prize }
received_prize_38686cc6345e = Erhalten: { $prize }

# | game/items.wait:99
# | source: Back
back = Zurück

# | game/quests.wait:16
# | source: New quest: { $title }
new_quest_title_0260d93a090b = Neue Aufgabe: { $title }

# | game/quests.wait:31
# | source: Quest done: { $title }
quest_done_title_93186053100c = Aufgabe erledigt: { $title }

# | game/shop.wait:44
# | source: { $name }, for { $Money }
price_tag = { $name }, für { $Money }

# | game/shop.wait:52
# | source: What will it be?
what_will_it_9d66f9fda87c = Was darf es sein?

# | game/shop.wait:57
# | source: You are { $Money } short.
you_are_money_abed953dbe74 = Du hast { $Money } zu wenig.

# | game/shop.wait:83
# | source: Put it on the scales.
put_it_on_78f23b29aa24 = Leg es auf die Waage.

# | heart/actor/brazier.wait:8
# | source: Light
light_533c5561a596 = Anzünden

# | heart/actor/cradle.wait:8
# | source: The cradle
the_cradle_b7338b6e9937 = Die Wiege

# | heart/actor/cradle.wait:16
# | source: HRRRONNNK
hrrronnnk_cccac7b1c1b3 = CHRRRRPÜÜH

# | heart/actor/cradle.wait:29
# | source: Look inside
look_inside_c664dec98528 = Hineinsehen

# | heart/actor/cradle.wait:33
# | source: It is warm, and perfectly quiet.
it_is_warm_6181f6f2c604 = Es ist warm darin, und ganz still.

# | heart/actor/cradle.wait:34
# | source: A pebble lies in it, whimpering. It is dreaming too hard to hear me.
a_pebble_lies_aa15ab69b899 = Darin liegt ein Kiesel und wimmert. Er träumt zu fest, um mich zu hören.

# | heart/actor/cradle.wait:40
# | source: The pebble is still restless. Above it hangs a bell with no clapper.
the_pebble_is_75b0c1f269e7 = Der Kiesel ist noch unruhig. Über ihm hängt eine Glocke ohne Klöppel.

# | heart/actor/cradle.wait:42
# | source: Sing the lullaby
sing_the_lullaby_6996b3014c90 = Das Wiegenlied singen

# | heart/actor/cradle.wait:44
# | source: The pebble frowns. That is not how it goes.
the_pebble_frowns_434170ad3289 = Der Kiesel runzelt die Stirn. So geht es nicht.

# | heart/actor/cradle.wait:46
# | source: Hum something
hum_something_15e7198563af = Irgendetwas summen

# | heart/actor/cradle.wait:48
# | source: It listens, but it wants the words. They must be somewhere by the lake.
it_listens_but_aa59820fe196 = Er lauscht, aber er will die Worte. Sie müssen irgendwo am See sein.

# | heart/actor/cradle.wait:50
# | source: Hang the clapper, and ring
hang_the_clapper_9674488eb879 = Den Klöppel einhängen und läuten

# | heart/actor/cradle.wait:52
# | source: A mountain that has been woken stays awake.
a_mountain_that_0759caee352e = Ein Berg, der einmal wach ist, bleibt wach.

# | heart/actor/cradle.wait:54
# | source: Ring it
ring_it_bcc0ccf5ccf3 = Läuten

# | heart/actor/cradle.wait:55
# | source: Think again
think_again_5fd05ca98e94 = Noch einmal nachdenken

# | heart/actor/cradle.wait:58
# | source: Not yet
not_yet_4c1d3dd70795 = Noch nicht

# | heart/actor/cradle.wait:68
# | source: How does it begin?
how_does_it_6e162bd9844a = Wie fängt es an?

# | heart/actor/cradle.wait:68
# | source: And then?
and_then_009a16a4d6cd = Und dann?

# | heart/actor/nightmare.wait:6
# | source: The Thing Under the Bed
the_thing_under_a25a1701736b = Das Ding unter dem Bett

# | heart/actor/nightmare.wait:7
# | source: It grabs an ankle.
it_grabs_an_fb2555944c7e = Es packt dich am Knöchel.

# | heart/actor/nightmare.wait:8
# | source: It pulls the dark up to its chin.
it_pulls_the_804f8343cf3e = Es zieht sich das Dunkel bis ans Kinn.

# | heart/actor/nightmare.wait:10
# | source: The Dream of Being Quarried
the_dream_of_0e8938dfc72b = Der Traum vom Steinbruch

# | heart/actor/nightmare.wait:11
# | source: A thousand little picks are raised.
a_thousand_little_0a1237c24fbd = Tausend kleine Hacken heben sich.

# | heart/actor/nightmare.wait:12
# | source: They all fall at once.
they_all_fall_a2b5f84261de = Sie fallen alle auf einmal.

# | heart/actor/nightmare.wait:13
# | source: Gravel stings your face.
gravel_stings_your_f235547616ad = Splitt sticht dir ins Gesicht.

# | heart/actor/nightmare.wait:22
# | source: Nightmare
nightmare_ed72efe43938 = Albtraum

# | heart/actor/nightmare.wait:36
# | source: Fight
fight = Kämpfen

# | heart/actor/nightmare.wait:45
# | source: THAT WAS ONLY THE SMALL FEAR. HERE IS THE BIG ONE.
that_was_only_327706f41473 = DAS WAR NUR DIE KLEINE ANGST. HIER KOMMT DIE GROSSE.

# | heart/actor/nightmare.wait:47
# | source: but... i was only... something that it ate...
but_i_was_bc7afddc8538 = aber... er hatte doch nur... zu schwer gegessen...

# | heart/chapter.wait:19
# | source: The Heart of the Hill
the_heart_of_a5ce234cfa33 = Das Herz des Berges

# | heart/chapter.wait:20
# | source: A bad dream
a_bad_dream_a78f8f6b5e9b = Ein böser Traum

# | heart/chapter.wait:20
# | source: Get all three braziers burning at once
get_all_three_9960f6925b02 = Lass alle drei Feuerschalen zugleich brennen

# | heart/chapter.wait:23
# | source: Drive off the nightmare
drive_off_the_1d0c2663d3b4 = Vertreibe den Albtraum

# | heart/chapter.wait:25
# | source: Go to the cradle, and decide
go_to_the_d9fc43b5bbf7 = Geh zur Wiege und entscheide dich

# | heart/chapter.wait:30
# | source: The End
the_end_605d2f7b3004 = Ende

# | heart/chapter.wait:39
# | source: The light reaches every corner but one.
the_light_reaches_597e57e0f393 = Das Licht erreicht jeden Winkel, bis auf einen.

# | heart/chapter.wait:42
# | source: The corner stands up.
the_corner_stands_3ea3b987fcb5 = Der Winkel steht auf.

# | heart/chapter.wait:59
# | source: The mountain sighed, turned over, and slept without a sound.
the_mountain_sighed_33ab6cbd6da4 = Der Berg seufzte, drehte sich um und schlief ohne einen Laut.

# | heart/chapter.wait:59
# | source: This time, Wren wrote the song down.
this_time_wren_e0c94ac9815d = Diesmal schrieb Wren das Lied auf.

# | heart/chapter.wait:60
# | source: The mountain woke, and asked what everything was for.
the_mountain_woke_0bd75183f5b1 = Der Berg erwachte und fragte, wozu das alles gut sei.

# | heart/chapter.wait:60
# | source: It is still asking. But only in the daytime.
it_is_still_56cd54088729 = Er fragt noch heute. Aber nur tagsüber.

# | heart/chapter.wait:62
# | source: The hens went back to laying raw eggs.
the_hens_went_bec1d92c1013 = Die Hennen legten wieder rohe Eier.

# | heart/chapter.wait:63
# | source: Granny Moss lays two plates now, and is told all about larch.
granny_moss_lays_80857702044e = Oma Moos deckt jetzt für zwei und erfährt alles über Lärchenholz.

# | heart/chapter.wait:65
# | source: The Mole Queen came to the feast, and wore both gems.
the_mole_queen_94ab38b1d964 = Die Maulwurfkönigin kam zum Fest und trug beide Edelsteine.

# | heart/chapter.wait:66
# | source: The village green has had molehills ever since.
the_village_green_bff1cfc63aa6 = Der Dorfanger ist seither voller Maulwurfshügel.

# | heart/chapter.wait:67
# | source: And Underhill slept until noon.
and_underhill_slept_f8199418d920 = Und Unterberg schlief bis zum Mittag.

# | lake/actor/echo.wait:8
# | source: Echo
echo_1d0333828d4b = Echo

# | lake/actor/echo.wait:15
# | source: ...still... still... Somebody sang this here, once... once...
still_still_somebody_c460ebf5b3e7 = ...still... still... Das sang hier jemand, einst... einst...

# | lake/actor/echo.wait:21
# | source: ...eek... eek...
eek_eek_79b64dc6b84b = ...huch... huch...

# | lake/actor/echo.wait:29
# | source: Call out
call_out_a2ac387d7126 = Rufen

# | lake/actor/echo.wait:33
# | source: ...out... out... too loud... loud...
out_out_too_0c6486adc8a2 = ...rufen... rufen... zu laut... laut...

# | lake/actor/ferryman.wait:7
# | source: Ferryman
ferryman_3ca153686187 = Fährmann

# | lake/actor/ferryman.wait:13
# | source: Before you ask: no, I am not that ferryman. He is my cousin. I do return trips.
before_you_ask_d409a6de2fca = Bevor du fragst: Nein, der Fährmann bin ich nicht. Das ist mein Vetter. Bei mir gibt es Rückfahrten.

# | lake/actor/ferryman.wait:19
# | source: The boat is ready when you are.
the_boat_is_532224c33b32 = Das Boot ist bereit, wenn du es bist.

# | lake/actor/ferryman.wait:19
# | source: It is { $Money }, or three riddles.
it_is_money_1bc23e858629 = Das macht { $Money } oder drei Rätsel.

# | lake/actor/ferryman.wait:21
# | source: Take me across.
take_me_across_4d889a14872b = Setz mich über.

# | lake/actor/ferryman.wait:22
# | source: Pay the fare
pay_the_fare_f4ea344c3649 = Die Fahrt bezahlen

# | lake/actor/ferryman.wait:23
# | source: Try the riddles
try_the_riddles_aa827ecc238b = Die Rätsel versuchen

# | lake/actor/ferryman.wait:28
# | source: All three! You ride free, and you can have what my mother sang at the oars.
all_three_you_76c4e6353f20 = Alle drei! Du fährst umsonst und bekommst dazu, was meine Mutter beim Rudern sang.

# | lake/actor/ferryman.wait:31
# | source: No. But I have only the three, so do try again.
no_but_i_4bd90d916795 = Nein. Aber ich habe nur die drei, also versuch es ruhig noch einmal.

# | lake/actor/ferryman.wait:33
# | source: Goodbye.
goodbye = Auf Wiedersehen.

# | lake/actor/ferryman.wait:40
# | source: The more you take from me, the bigger I get. What am I?
the_more_you_9b3da020b9e9 = Je mehr man mir nimmt, desto größer werde ich. Was bin ich?

# | lake/actor/ferryman.wait:42
# | source: A debt
a_debt_f8d75e572b9d = Ein Kredit

# | lake/actor/ferryman.wait:43
# | source: A hole
a_hole_b38e57f49a64 = Ein Loch

# | lake/actor/ferryman.wait:44
# | source: The Mole Queen
the_mole_queen_4b6e060753e1 = Die Maulwurfkönigin

# | lake/actor/ferryman.wait:46
# | source: I speak every language, and never speak first. What am I?
i_speak_every_b14bf7c32ac0 = Ich spreche jede Sprache, aber nie zuerst. Was bin ich?

# | lake/actor/ferryman.wait:48
# | source: An echo
an_echo_cb8f0b8b36f5 = Ein Echo

# | lake/actor/ferryman.wait:49
# | source: A diplomat
a_diplomat_b40460146595 = Ein Diplomat

# | lake/actor/ferryman.wait:50
# | source: A pike
a_pike_49040726db76 = Ein Hecht

# | lake/actor/ferryman.wait:52
# | source: I have a foot but no leg, and a cap but no head. What am I?
i_have_a_a05ebd497be8 = Ich habe einen Fuß, aber kein Bein, und eine Kappe, aber keinen Kopf. Was bin ich?

# | lake/actor/ferryman.wait:54
# | source: A mushroom, surely
a_mushroom_surely_7588cee0719b = Doch wohl ein Pilz

# | lake/actor/ferryman.wait:56
# | source: That... also works. Forty years, and nobody told me. I meant a mountain.
that_also_works_732ab15acec9 = Das... passt auch. Vierzig Jahre, und keiner sagt es mir. Ich meinte einen Berg.

# | lake/actor/ferryman.wait:58
# | source: Unwell
unwell_295f387cb6f4 = Nicht gesund

# | lake/actor/ferryman.wait:59
# | source: A mountain
a_mountain_e481c430266d = Ein Berg

# | lake/actor/ferryman.wait:78
# | source: The water rises and falls with every snore.
the_water_rises_191828d755c5 = Das Wasser steigt und fällt mit jedem Schnarcher.

# | lake/actor/ferryman.wait:79
# | source: "It is only a baby, you know. Nine thousand years old."
it_is_only_143121fddbb4 = "Er ist ja noch ein Säugling. Neuntausend Jahre alt."

# | lake/actor/ferryman.wait:80
# | source: "What is?" The ferryman points at the walls, the roof, everything.
what_is_the_4df41c9b99de = "Wer?" Der Fährmann zeigt auf die Wände, die Decke, auf alles.

# | lake/actor/jetty.wait:14
# | source: Jetty
jetty_67a35aeaa502 = Steg

# | lake/actor/jetty.wait:16
# | source: Fish
fish_60bca54b51fc = Angeln

# | lake/actor/jetty.wait:16
# | source: Look at the water
look_at_the_eeb1079eee56 = Ins Wasser schauen

# | lake/actor/jetty.wait:20
# | source: Something large goes by, humming. If only I had a rod.
something_large_goes_ca799e2b5509 = Etwas Großes zieht summend vorbei. Hätte ich doch eine Angel.

# | lake/actor/jetty.wait:31
# | source: Wait for it...
wait_for_it_fd8eec59f55b = Abwarten...

# | lake/actor/jetty.wait:35
# | source: Too soon!
too_soon_341edbf623d2 = Zu früh!

# | lake/actor/jetty.wait:38
# | source: NOW!
now_d796d790d5d5 = JETZT!

# | lake/actor/jetty.wait:40
# | source: It got away.
it_got_away_58560518ca34 = Entwischt.

# | lake/actor/jetty.wait:49
# | source: A boot. It is always the left one.
a_boot_it_58f65c051814 = Ein Stiefel. Es ist immer der linke.

# | lake/actor/jetty.wait:52
# | source: Pike
pike_68fb6dbec39a = Hecht

# | lake/actor/jetty.wait:52
# | source: Ninety years I have had this tune stuck in my head. Take it, and put me back.
ninety_years_i_884edce75461 = Seit neunzig Jahren habe ich diesen Ohrwurm. Nimm ihn, und wirf mich zurück.

# | lake/actor/pedlar.wait:3
# | source: Pedlar
pedlar_bd7a72265633 = Krämer

# | lake/actor/pedlar.wait:5
# | source: Trade
trade = Handeln

# | lake/actor/pedlar.wait:9
# | source: A customer! They laughed when I opened a shop down here. That was eleven years ago.
a_customer_they_a97aca2209a6 = Kundschaft! Alle haben gelacht, als ich hier unten aufmachte. Das war vor elf Jahren.

# | lake/actor/pedlar.wait:15
# | source: Everything must go. It never does, but it must.
everything_must_go_d22adcc1ca8e = Alles muss raus. Es geht nie raus, aber es muss.

# | lake/actor/pedlar.wait:17
# | source: Buy
buy = Kaufen

# | lake/actor/pedlar.wait:18
# | source: Sell
sell = Verkaufen

# | lake/actor/pedlar.wait:19
# | source: Heard any gossip?
heard_any_gossip_dca9c3a231aa = Was erzählt man sich?

# | lake/actor/pedlar.wait:27
# | source: That old echo only talks to people who keep still.
that_old_echo_bd9ee17bc92e = Das alte Echo spricht nur mit Leuten, die stillhalten.

# | lake/actor/pedlar.wait:28
# | source: There is a pike that hums. By pure chance, I sell rods.
there_is_a_a42309e028c6 = Es gibt hier einen Hecht, der summt. Rein zufällig verkaufe ich Angeln.

# | lake/actor/pedlar.wait:29
# | source: They say that a girl came through and bought things. I hardly believe it myself.
they_say_that_7f53ce2b8ee5 = Ein Mädchen soll hier gewesen sein und etwas gekauft haben. Ich glaube es selbst kaum.

# | lake/chapter.wait:12
# | source: Hush, little hill, for the sun has gone down
hush_little_hill_df7c8644e7f1 = Schlaf, kleiner Berg, denn die Sonne ging fort

# | lake/chapter.wait:13
# | source: The stars are your blanket, the snow is your crown
the_stars_are_dff4762526c6 = Die Sterne, sie decken dich zu, hier und dort

# | lake/chapter.wait:14
# | source: And morning can wait at the edge of the town
and_morning_can_13e35d66457c = Und der Morgen, der wartet noch draußen vorm Ort

# | lake/chapter.wait:18
# | source: Stand very still beside the echo
stand_very_still_565e9b9c8b5c = Steh ganz still neben dem Echo

# | lake/chapter.wait:19
# | source: Fish up whatever is humming in the lake
fish_up_whatever_ca9d692e7b06 = Angle, was da im See summt

# | lake/chapter.wait:20
# | source: Answer the riddles of the ferryman
answer_the_riddles_7b745f1f64b6 = Löse die Rätsel des Fährmanns

# | lake/chapter.wait:28
# | source: Still waters
still_waters_a50b80374767 = Stille Wasser

# | lake/chapter.wait:28
# | source: Follow the snoring east
follow_the_snoring_c39b61857073 = Folge dem Schnarchen nach Osten

# | lake/chapter.wait:30
# | source: The Lake Below
the_lake_below_9e750d2059e8 = Der See in der Tiefe

# | lake/chapter.wait:31
# | source: Get the ferryman to take you across
get_the_ferryman_3b9b9634b556 = Lass dich vom Fährmann übersetzen

# | lake/chapter.wait:41
# | source: A piece of a song
a_piece_of_09a5609b2b4d = Ein Stück von einem Lied

# | lake/chapter.wait:45
# | source: The song that everybody knew
the_song_that_4b21a892d0f1 = Das Lied, das jeder kannte

# | mine/actor/foreman.wait:5
# | source: Foreman Flint
foreman_flint_1f7a08f8a292 = Steiger Flint

# | mine/actor/foreman.wait:18
# | source: No helmet, no boots, and I cannot see through you. You must be new.
no_helmet_no_195cf2c6c519 = Kein Helm, keine Stiefel, und durchsichtig bist du auch nicht. Du musst neu sein.

# | mine/actor/foreman.wait:24
# | source: Be quick. The shift ends in ten minutes.
be_quick_the_108c87660583 = Mach schnell. In zehn Minuten ist Schicht.

# | mine/actor/foreman.wait:26
# | source: How does the gate open?
how_does_the_55f5bd68456f = Wie geht das Tor auf?

# | mine/actor/foreman.wait:29
# | note: The levers are iron, copper and silver, in that order. The verse need not rhyme, but must not name them.
# | source: First what rusts, then what goes green, and last the spoon that is fit for a queen.
rhyme = Erst was rostet, dann was grünt, zuletzt was der Königin als Löffel dient.

# | mine/actor/foreman.wait:31
# | source: Those are nice pit props.
those_are_nice_226291c3c059 = Schöne Grubenstempel sind das.

# | mine/actor/foreman.wait:33
# | source: Larch! Nine inches, notched, and set with the butt end up. Now, some will tell you oak...
larch_nine_inches_f2356bb4c296 = Lärche! Neun Zoll, gekerbt, das dicke Ende oben. Manche schwören ja auf Eiche...

# | mine/actor/foreman.wait:34
# | source: (An hour passes.)
an_hour_passes_6c89886c4e5f = (Eine Stunde vergeht.)

# | mine/actor/foreman.wait:35
# | source: ...and that is only the wedges. Nobody ever asks. Here, have my bonus.
and_that_is_23a269e41a3b = ...und das waren erst die Keile. Sonst fragt nie jemand. Hier, nimm meine Prämie.

# | mine/actor/foreman.wait:38
# | source: You do know that you are a ghost?
you_do_know_f799fc84c6ee = Du weißt schon, dass du ein Geist bist?

# | mine/actor/foreman.wait:40
# | source: I know that I am behind on my quota. My Moss will have supper on, and I dare not face her.
i_know_that_e736fdf9b5a4 = Ich weiß, dass ich mein Soll nicht erfüllt habe. Meine Moos wartet mit dem Essen, und ich traue mich nicht heim.

# | mine/actor/foreman.wait:41
# | source: Overtime
overtime_4f427d4c2f9f = Überstunden

# | mine/actor/foreman.wait:41
# | source: Tell Granny Moss about the foreman
tell_granny_moss_bccf5412c268 = Erzähl Oma Moos vom Steiger

# | mine/actor/foreman.wait:43
# | source: Supper is on the table. She is not cross.
supper_is_on_fbcb61a52485 = Das Essen steht auf dem Tisch. Sie ist nicht böse.

# | mine/actor/foreman.wait:51
# | source: Not cross? Then it is later than I thought.
not_cross_then_e2a29bcaba38 = Nicht böse? Dann ist es später, als ich dachte.

# | mine/actor/foreman.wait:53
# | source: The gate is iron, copper, silver. Lock up after me.
the_gate_is_f1d6684a3eab = Das Tor: Eisen, Kupfer, Silber. Schließ hinter mir ab.

# | mine/actor/gate.wait:6
# | source: Creeeak
creeeak_bf59d38ab157 = Knaaarz

# | mine/actor/gate.wait:11
# | source: Read
read = Lesen

# | mine/actor/gate.wait:15
# | source: A sign
a_sign_edc771450375 = Ein Schild

# | mine/actor/gate.wait:15
# | source: THREE LEVERS, ONE ORDER. IF IN DOUBT, ASK THE FOREMAN. DO NOT ASK ABOUT PIT PROPS.
three_levers_one_178860cd0ecd = DREI HEBEL, EINE REIHENFOLGE. IM ZWEIFEL DEN STEIGER FRAGEN. NICHT NACH GRUBENSTEMPELN FRAGEN.

# | mine/actor/lever.wait:5
# | source: Copper
copper_6dd9f789edec = Kupfer

# | mine/actor/lever.wait:5
# | source: Silver
silver_d581cc984632 = Silber

# | mine/actor/lever.wait:5
# | source: Iron
iron_0112263a7ff7 = Eisen

# | mine/actor/lever.wait:19
# | source: Rattle
rattle_2d062d6715cf = Rütteln

# | mine/actor/lever.wait:19
# | source: Pull
pull_473a47e8a10f = Ziehen

# | mine/actor/mole.wait:6
# | source: A paw goes through your pockets.
a_paw_goes_215d11aaf800 = Eine Pfote wühlt in deinen Taschen.

# | mine/actor/mole.wait:7
# | source: She swings the clapper.
she_swings_the_065d0e70a399 = Sie schwingt den Klöppel.

# | mine/actor/mole.wait:8
# | source: She dives, and the floor bulges towards you.
she_dives_and_2cbfa8c015d1 = Sie taucht ab, und der Boden wölbt sich auf dich zu.

# | mine/actor/mole.wait:9
# | source: She comes up under your feet.
she_comes_up_15775c4835c8 = Sie kommt unter deinen Füßen hoch.

# | mine/actor/mole.wait:14
# | source: Seek an audience
seek_an_audience_bd5a709990a0 = Um Audienz bitten

# | mine/actor/mole.wait:20
# | source: We are told that We sparkle.
we_are_told_71cb9b8dcc21 = Man sagt Uns, dass Wir funkeln.

# | mine/actor/mole.wait:20
# | source: We let you win. Go away.
we_let_you_15fbe7b7ee6e = Wir haben dich gewinnen lassen. Geh weg.

# | mine/actor/mole.wait:23
# | source: Who treads on Our ceiling? We are busy digging, with Our royal sceptre.
who_treads_on_d01c48853b62 = Wer trampelt auf Unserer Zimmerdecke? Wir graben gerade, mit Unserem königlichen Zepter.

# | mine/actor/mole.wait:29
# | source: None shall pass while We hold the sceptre.
none_shall_pass_9b81a731920e = Niemand kommt vorbei, solange Wir das Zepter halten.

# | mine/actor/mole.wait:31
# | source: That is the clapper of a bell.
that_is_the_e652f1189a1f = Das ist der Klöppel einer Glocke.

# | mine/actor/mole.wait:33
# | source: It hung over a cradle, beyond the lake. Nobody was using it.
it_hung_over_5a1c48370731 = Er hing über einer Wiege, hinter dem See. Niemand brauchte ihn.

# | mine/actor/mole.wait:34
# | source: We might part with it for something more queenly. Two gems, say.
we_might_part_94413686637f = Für etwas Königlicheres gäben Wir ihn her. Zwei Edelsteine etwa.

# | mine/actor/mole.wait:37
# | source: Offer two gems
offer_two_gems_d054bfe2fc3d = Zwei Edelsteine anbieten

# | mine/actor/mole.wait:41
# | source: We cannot see them, but they feel expensive. Take the nasty thing.
we_cannot_see_42285497f7e6 = Wir sehen sie nicht, aber sie fühlen sich teuer an. Nimm das garstige Ding.

# | mine/actor/mole.wait:47
# | source: We abdicate! Until teatime.
we_abdicate_until_5f2851f585a5 = Wir danken ab! Bis zum Tee.

# | mine/actor/mole.wait:49
# | source: Bow, and leave
bow_and_leave_7c37414d5cbd = Sich verneigen und gehen

# | mine/chapter.wait:23
# | source: Down the mine
down_the_mine_ad56eaeb569b = Unter Tage

# | mine/chapter.wait:23
# | source: Take the tunnel behind the golem
take_the_tunnel_f6197f8034e9 = Nimm den Stollen hinter dem Golem

# | mine/chapter.wait:25
# | source: The Long Shift
the_long_shift_b4e8dedb5d11 = Die lange Schicht

# | mine/chapter.wait:26
# | source: Find a way to open the gate
find_a_way_abbeb2b78a32 = Finde heraus, wie das Tor aufgeht

# | mine/chapter.wait:28
# | source: Get past the Mole Queen
get_past_the_7a8af3421fc6 = Komm an der Maulwurfkönigin vorbei

# | mine/chapter.wait:45
# | source: Something clanks, and the levers spring back.
something_clanks_and_85f1fe15ccfd = Es scheppert, und die Hebel springen zurück.

# | ui/hud.wait:1
# | source: Arrows walk   Space use   Esc menu   F5 save   F9 load   L Deutsch
arrows_walk_space_667923942496 = Pfeile gehen   Leertaste benutzen   Esc Menü   F5 speichern   F9 laden   L English

# | ui/hud.wait:4
# | source: Saved
saved_f36303354e0c = Gespeichert

# | ui/hud.wait:5
# | source: Loaded
loaded_f3d8a7e42363 = Geladen

# | ui/hud.wait:6
# | source: Could not save
could_not_save_dfb8151ac158 = Speichern fehlgeschlagen

# | ui/hud.wait:7
# | source: Could not load
could_not_load_47fc1f8b473a = Laden fehlgeschlagen

# | ui/hud.wait:16
# | source: Health { $health }/{ $fullHealth }   { $Money }
status = Leben { $health }/{ $fullHealth }   { $Money }

# | ui/pause.wait:1
# | source: Bag
bag_b8bfca955634 = Beutel

# | ui/pause.wait:2
# | source: Journal
journal_84d6992468ff = Tagebuch

# | ui/pause.wait:16
# | source: Paused
paused_46be38312eca = Pause

# | ui/pause.wait:16
# | source: The world can wait.
the_world_can_ad776883ab5c = Die Welt kann warten.

# | ui/pause.wait:18
# | source: Resume
resume_831f80ad089d = Weiterspielen

# | ui/pause.wait:19
# | source: Look in the bag
look_in_the_ef5cc1803aab = In den Beutel sehen

# | ui/pause.wait:20
# | source: Read the journal
read_the_journal_8c92e0a6f3b2 = Das Tagebuch lesen

# | ui/pause.wait:21
# | source: Quit
quit_95806bb2f07e = Beenden

# | ui/pause.wait:28
# | source: It is heavier than it looks.
it_is_heavier_4ae35fc56b44 = Er ist schwerer, als er aussieht.

# | ui/pause.wait:37
# | source: Have it now
have_it_now_6181bae32a0e = Jetzt nehmen

# | ui/pause.wait:38
# | source: Keep it for later
keep_it_for_793d495eda2e = Für später aufheben

# | ui/pause.wait:50
# | source: { $quest_title } (done)
quest_title_done_b96dd0c7c976 = { $quest_title } (erledigt)

# | ui/pause.wait:53
# | source: In my best handwriting:
in_my_best_f616eadb3798 = In meiner schönsten Schrift:

# | ui/pause.wait:56
# | source: Done, and done well.
done_and_done_7ae067c087ed = Erledigt, und zwar gut.

# | village/actor/golem.wait:7
# | source: The golem
golem = Der Golem

# | village/actor/golem.wait:8
# | source: It swats at you.
it_swats_at_6683e0f8905f = Er schlägt nach dir.

# | village/actor/golem.wait:9
# | source: It lifts both fists, very slowly.
it_lifts_both_ded2810aacfd = Er hebt beide Fäuste, ganz langsam.

# | village/actor/golem.wait:10
# | source: Both fists come down.
both_fists_come_b6566b92e494 = Beide Fäuste sausen herab.

# | village/actor/golem.wait:56
# | source: "I DO NOT SNORE," says the golem. "I AM THE DOOR."
i_do_not_954f3e6c9fd0 = "ICH SCHNARCHE NICHT", sagt der Golem. "ICH BIN DIE TÜR."

# | village/actor/golem.wait:58
# | source: Behind the rubble, far down, something snores on.
behind_the_rubble_8b725cad2142 = Hinter dem Geröll, tief unten, schnarcht es weiter.

# | village/actor/granny.wait:3
# | source: Granny Moss
granny_moss_3b26af0b8000 = Oma Moos

# | village/actor/granny.wait:11
# | source: Thirty nights of snoring, Wren. The milk has turned to butter in the cow.
thirty_nights_of_a27f56eccc14 = Dreißig Nächte Schnarchen, Wren. Die Milch wird schon in der Kuh zu Butter.

# | village/actor/granny.wait:12
# | source: It comes from the cave. Somebody young and hard to break should go and look.
it_comes_from_1771c346b9d3 = Es kommt aus der Höhle. Jemand Junges und Stabiles sollte nachsehen.

# | village/actor/granny.wait:20
# | source: Speak up, dear. I have wool in my ears.
speak_up_dear_09add856589a = Sprich lauter, Kind. Ich habe Wolle in den Ohren.

# | village/actor/granny.wait:20
# | source: No need to shout, dear.
no_need_to_8d96c4acc5c9 = Du musst nicht schreien, Kind.

# | village/actor/granny.wait:22
# | source: Why me?
why_me_a35e777f54cb = Warum ich?

# | village/actor/granny.wait:24
# | source: We held a vote. You were the only one asleep.
we_held_a_c377915968e2 = Wir haben abgestimmt. Du warst die Einzige, die schlief.

# | village/actor/granny.wait:25
# | source: Dig some ore from the rocks, and the smith will make it worth your while.
dig_some_ore_17337a56e0f2 = Schlag etwas Erz aus den Felsen. Der Schmied bezahlt es gut.

# | village/actor/granny.wait:27
# | source: Has this happened before?
has_this_happened_d78c6e61fc7e = Ist das schon einmal passiert?

# | village/actor/granny.wait:29
# | source: In my own granny's day. They sang something, and it stopped.
in_my_own_38f1f15c1df1 = Zu Zeiten meiner eigenen Oma. Man sang etwas, und es hörte auf.

# | village/actor/granny.wait:30
# | source: Nobody wrote it down. It was the sort of song that everybody knows.
nobody_wrote_it_c82a30c217a2 = Aufgeschrieben hat es keiner. Es war so ein Lied, das jeder kennt.

# | village/actor/granny.wait:32
# | source: Can I help with anything else?
can_i_help_ee16178ea333 = Kann ich sonst noch helfen?

# | village/actor/granny.wait:34
# | source: My hens have bolted. They tire quickly, so keep after them.
my_hens_have_e8d7c2ae7891 = Meine Hennen sind ausgerissen. Sie werden schnell müde, also bleib dran.

# | village/actor/granny.wait:35
# | source: Three hens
three_hens_6b43f2cdac4c = Drei Hennen

# | village/actor/granny.wait:37
# | source: Your hens are home.
your_hens_are_f383adc3e079 = Deine Hennen sind wieder da.

# | village/actor/granny.wait:39
# | source: And so shaken that they lay them boiled. Here.
and_so_shaken_9d6b8814342d = Und so aufgeregt, dass sie gekochte Eier legen. Hier.

# | village/actor/granny.wait:42
# | source: I met a foreman called Flint.
i_met_a_18c0caa65767 = Ich habe einen Steiger namens Flint getroffen.

# | village/actor/granny.wait:50
# | source: Forty years ago he said that he would be ten minutes.
forty_years_ago_9e9c7daa63fb = Vor vierzig Jahren sagte er, es dauere nur zehn Minuten.

# | village/actor/granny.wait:51
# | source: Did he ask after me?
did_he_ask_2448797c0018 = Hat er nach mir gefragt?

# | village/actor/granny.wait:53
# | source: He spoke of nothing else.
he_spoke_of_cd23da11f6ee = Er sprach von nichts anderem.

# | village/actor/granny.wait:53
# | source: Liar. He spoke of pit props. But thank you.
liar_he_spoke_a637a6e533a2 = Lügnerin. Er sprach von Grubenstempeln. Aber danke.

# | village/actor/granny.wait:54
# | source: Mostly he spoke of pit props.
mostly_he_spoke_ba32e923130f = Meistens sprach er von Grubenstempeln.

# | village/actor/granny.wait:54
# | source: That is him. Oh, that is him all over.
that_is_him_38c9808c70cd = Das ist er. Ach, das ist er, wie er leibt und lebt.

# | village/actor/granny.wait:56
# | source: Tell him that his supper is on the table, and I am not cross.
tell_him_that_e2dcc6143518 = Sag ihm, das Essen steht auf dem Tisch, und ich bin nicht böse.

# | village/actor/granny.wait:58
# | source: Take the message to the foreman
take_the_message_f85d1ba5a9a9 = Bring dem Steiger die Nachricht

# | village/actor/granny.wait:64
# | source: Tell Granny Moss about her hens
tell_granny_moss_9f26328b7c53 = Erzähl Oma Moos von ihren Hennen

# | village/actor/granny.wait:65
# | source: Catch { $left ->
# | source:     [one] the last hen
# | source:    *[other] { $left } hens
# | source: }
hen_goal = Fang { $left ->
        [one] die letzte Henne
       *[other] { $left } Hennen
    }

# | village/actor/guard.wait:7
# | source: Guard
guard_8488a40f5df9 = Wächter

# | village/actor/guard.wait:24
# | source: Quiet at last. I might even sit down.
quiet_at_last_ee3cd3c4cba7 = Endlich Ruhe. Vielleicht setze ich mich sogar hin.

# | village/actor/guard.wait:25
# | source: I am guarding the dark now. There is a lot of it.
i_am_guarding_54c40d639f2b = Ich bewache jetzt die Dunkelheit. Es gibt eine Menge davon.

# | village/actor/guard.wait:27
# | source: A fine blade. Slip between the sparks, and get close.
a_fine_blade_aced71f9376c = Eine gute Klinge. Schlüpf zwischen den Funken durch und geh nah heran.

# | village/actor/guard.wait:30
# | source: Halt! Something is snoring in that cave.
halt_something_is_98e47305abb1 = Halt! In der Höhle schnarcht etwas.

# | village/actor/guard.wait:31
# | source: Dig up some ore, and see the smith before you go in.
dig_up_some_9224c29bca57 = Grab etwas Erz aus und geh zum Schmied, bevor du hineingehst.

# | village/actor/guard.wait:37
# | source: You beat the golem, and the snoring got louder. Explain yourself.
you_beat_the_87f7dabdf1ce = Du hast den Golem besiegt, und das Schnarchen ist lauter geworden. Erkläre das.

# | village/actor/guard.wait:39
# | source: It was only the door. I need a light.
it_was_only_087a821b5842 = Er war nur die Tür. Ich brauche Licht.

# | village/actor/guard.wait:39
# | source: All these years, I have been guarding a door.
all_these_years_1163043787b6 = All die Jahre habe ich eine Tür bewacht.

# | village/actor/guard.wait:40
# | source: Come with me and see.
come_with_me_0a545bb4e17b = Komm mit und sieh selbst.

# | village/actor/guard.wait:40
# | source: And leave this patch of grass unguarded? Take the lantern.
and_leave_this_744a0c867230 = Und dieses Stück Rasen unbewacht lassen? Nimm die Laterne.

# | village/actor/hen.wait:9
# | source: Hen
hen_0a2a041b1a2d = Henne

# | village/actor/hen.wait:14
# | source: Bawk!
bawk_803cb5b11ec0 = Gack!

# | village/actor/hen.wait:47
# | source: Pick up
pick_up_4708f031af31 = Aufheben

# | village/actor/hen.wait:47
# | source: Grab wildly
grab_wildly_ecdb6430bd64 = Wild zugreifen

# | village/actor/hen.wait:53
# | source: Missed!
missed_d037e269e0c8 = Daneben!

# | village/actor/hen.wait:58
# | source: Home you go.
home_you_go_fb407b71466c = Ab nach Hause.

# | village/actor/smith.wait:3
# | source: Smith
smith_3ca8d17dea97 = Schmied

# | village/actor/smith.wait:9
# | source: I hammer in time with the snores now. It is the only way.
i_hammer_in_fac02f361c3b = Ich hämmere jetzt im Takt des Schnarchens. Anders geht es nicht.

# | village/actor/smith.wait:15
# | source: Buying or selling?
buying_or_selling_a12d0c214920 = Kaufen oder verkaufen?

# | village/actor/smith.wait:19
# | source: Any advice?
any_advice_809d23094a43 = Hast du einen Rat?

# | village/actor/smith.wait:21
# | source: The rocks are to the south. Five lumps of ore will buy a sword.
the_rocks_are_13b1b6a05cce = Die Felsen sind im Süden. Fünf Brocken Erz reichen für ein Schwert.

# | village/actor/smith.wait:22
# | source: When a big thing winds up, brace. When it has finished, hit it.
when_a_big_73e04f87ddf4 = Wenn etwas Großes ausholt, geh in Deckung. Wenn es fertig ist, schlag zu.

# | village/actor/smith.wait:24
# | source: Did you make this clapper?
did_you_make_3a70d57aec12 = Hast du diesen Klöppel gemacht?

# | village/actor/smith.wait:26
# | source: My great-grandfather did. It is for waking something, and he hoped that we never would.
my_great_grandfather_afd399efeb7e = Mein Urgroßvater. Man weckt etwas damit, und er hoffte, wir täten es nie.

# | village/actor/smith.wait:27
# | source: If you are going that deep, I have a vest that I was keeping for a hero.
if_you_are_c48f01f81437 = Wenn du so tief hinabwillst: Ich habe eine Weste, die ich für Helden aufhebe.

# | village/actor/smith.wait:28
# | source: Quilted vest
quilted_vest_387344bbd91c = Steppweste

# | village/chapter.wait:22
# | source: The Snoring
the_snoring_e4ba12df97ef = Das Schnarchen

# | village/chapter.wait:23
# | source: A good night of sleep
a_good_night_38c6b88de174 = Einmal ausschlafen

# | village/chapter.wait:23
# | source: Ask Granny Moss about the noise
ask_granny_moss_372435935ec7 = Frag Oma Moos nach dem Lärm

# | village/chapter.wait:25
# | source: Dig ore, sell it, and buy a sword
dig_ore_sell_b7f0fd1cc258 = Grab Erz, verkauf es und kauf ein Schwert

# | village/chapter.wait:27
# | source: Deal with whatever is in the cave
deal_with_whatever_f48597b21e50 = Kümmere dich um das Ding in der Höhle

# | village/chapter.wait:29
# | source: Ask the guard for a light
ask_the_guard_cb5474bacbd8 = Bitte den Wächter um ein Licht

# | village/zone/cave_mouth.wait:11
# | source: A boulder opens one eye.
a_boulder_opens_0d3c1d7e56db = Ein Felsbrocken öffnet ein Auge.

# | village/zone/cave_mouth.wait:12
# | source: The floor begins to shake.
the_floor_begins_c10d3f9a049c = Der Boden beginnt zu beben.

# | village/zone/cave_mouth.wait:13
# | source: "WHO HAS BEEN DIGGING UP MY COUSINS?"
who_has_been_0aba79dd3a4e = "WER HAT MEINE VETTERN AUSGEGRABEN?"

# | world/stage.wait:25
# | source: Chapter { $chapter }: { $title }
chapter_chapter_title_c063e0b69047 = Kapitel { $chapter }: { $title }

# | zone/door.wait:8
# | source: There is unfinished business here.
there_is_unfinished_101e2fc5ee77 = Hier ist noch etwas zu erledigen.
